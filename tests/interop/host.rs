//! Host containers, the caller's thread pool, and copies to and from memory that exists already.

use crate::{Outcome, refused};
use scramjet::prelude::*;
use scramjet::{Error, PinnedBuffer};

#[test]
fn host_containers_are_changed_where_they_are() -> Outcome {
    let (mut vec, mut array, mut boxed) = (vec![3, 1, 2], [0; 3], Box::<[i32]>::from([0; 4]));
    let mut pinned = PinnedBuffer::filled(&Par, 3, 0)?;
    reverse(&Par, &mut vec)?;
    copy(&Par, &vec, &mut array)?;
    copy(&Par, &array, &mut pinned)?;
    copy(&Par, &pinned, &mut boxed[1..])?;
    assert_eq!(*boxed, [0, 2, 1, 3]);
    Ok(())
}

#[test]
fn par_stays_in_the_callers_pool() -> Outcome {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build()?;
    let outside = pool.install(|| count_if(&Par, 0..1_000_000, |_| pool.current_thread_index().is_none()))?;
    assert_eq!(outside, 0);
    Ok(())
}

fn copies_arrive_whole(on: &impl Policy, lengths: &[usize]) -> Outcome {
    for &len in lengths {
        let items: Vec<u32> = (1..).take(len).collect();
        let (mut plain, mut pinned) = (vec![0; len], PinnedBuffer::filled(on, len + 2, 0)?);
        let mut vector = Vector::from_slice(on, &plain)?;
        vector.copy_from_slice(&items)?;
        vector.copy_to_slice(&mut pinned[1..=len])?;
        assert!(pinned[1..=len] == items && pinned[0] == 0 && pinned[len + 1] == 0, "{len} items");
        vector.copy_from_slice(&pinned[..len])?;
        vector.copy_to_slice(&mut plain)?;
        assert!(plain == pinned[..len], "{len} items");

        assert!(matches!(vector.copy_from_slice(&pinned), Err(Error::LengthMismatch { .. })));
        assert!(matches!(vector.copy_to_slice(&mut pinned), Err(Error::LengthMismatch { .. })));
    }
    refused(PinnedBuffer::filled(on, usize::MAX, 0u32), "out of memory");
    Ok(())
}

#[test]
fn copies_arrive_whole_without_a_gpu() -> Outcome {
    copies_arrive_whole(&Par, &[0, 1, 1000])?;
    copies_arrive_whole(&Sim::new(), &[0, 1, 1000])
}

#[test]
#[ignore = "needs a GPU"]
fn copies_arrive_whole_on_a_gpu() -> Outcome {
    // The last is long enough to be staged.
    copies_arrive_whole(&Cuda::new(0)?, &[0, 1, 1000, (8 << 20) + 5])
}

#[test]
#[ignore = "needs a GPU"]
fn the_driver_knows_a_pinned_buffer_which_outlives_its_policy() -> Outcome {
    #[derive(Clone, Copy, Debug)]
    #[repr(align(512))]
    struct Wide(#[expect(dead_code)] u8);
    refused(PinnedBuffer::filled(&Cuda::new(0)?, 1, Wide(0)), "the limit is 256");

    let mut buffer = PinnedBuffer::filled(&Auto::of(&Cuda::new(0)?), 5, 7u8)?;
    // SAFETY: the driver has started, and it writes only the flags.
    unsafe { cudarc::driver::sys::cuMemHostGetFlags(&mut 0, buffer.as_mut_ptr().cast()) }.result()?;
    assert_eq!(*buffer, [7; 5]);
    Ok(())
}
