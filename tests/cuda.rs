//! What `Cuda` adds to the kernels: streams, memory, and the way that failures come back.

mod support;

use scramjet::prelude::*;
use scramjet::{Allocator, Error, Result};
use std::alloc::Layout;
use std::collections::HashMap;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::{Arc, Mutex};
use support::{alone, unless_small};

scramjet::kernels!();

fn sum(on: &Cuda, items: &Vector<u64, Device>) -> Result<u64> {
    reduce(on, items, 0, op::plus)
}

/// Writes `out[i] = table[i + shift]`, and gives the line at which that can panic.
fn look_up(on: &Cuda, table: &Vector<u64, Device>, shift: usize, out: &mut Vector<u64, Device>) -> (Result<()>, u32) {
    let table = table.view();
    (copy(on, tabulated(out.len(), move |i| table[i + shift]), out), line!())
}

#[test]
#[ignore = "needs a GPU"]
fn it_names_its_gpu_and_refuses_one_that_is_not_there() -> Result<()> {
    let on = Cuda::new(0)?;
    assert!(!on.name().is_empty());
    assert_eq!(Auto::new().to_string(), format!("cuda:0 ({})", on.name()));
    assert!(Cuda::new(999).unwrap_err().to_string().contains("there is no GPU 999"));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn transfers_of_every_size_arrive_whole() -> Result<()> {
    let on = Cuda::new(0)?;
    for bytes in [0, 1, 1000, (32 << 20) + 1, (32 << 20) - 1, (80 << 20) + 3].into_iter().take(unless_small(6, 4)) {
        let byte = |i: usize| (i % 251) as u8;
        let items: Vec<u8> = (0..bytes).map(byte).collect();
        let vector = Vector::from_slice(&on, &items)?;
        assert_eq!(mismatch(&on, &vector, tabulated(bytes, byte))?, None);
        assert!(vector.to_vec()? == items, "{bytes} bytes");
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn memory_has_the_alignment_of_its_items() -> Result<()> {
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(align(4096))]
    struct Page(u8);
    let on = Cuda::new(0)?;
    let _unaligning = Vector::from_slice(&on, &[0u8])?;
    let pages = Vector::from_slice(&on, &[Page(1), Page(2)])?;
    assert!(pages.as_ptr().is_aligned());
    assert_eq!(pages.to_vec()?, [Page(1), Page(2)]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_result_may_be_too_large_for_the_mailbox() -> Result<()> {
    let last = reduce(&Cuda::new(0)?, tabulated(1000, |i| [i as u32; 160]), [0; 160], |_, later| later)?;
    assert_eq!(last, [999; 160]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn the_pool_survives_a_request_that_is_too_large() -> Result<()> {
    let on = Cuda::new(0)?;
    let refused = Vector::<u8, _>::with_capacity(&on, 1 << 50);
    assert!(matches!(refused, Err(Error::OutOfMemory { bytes, .. }) if bytes == 1 << 50));
    assert_eq!(sum(&on, &Vector::from_slice(&on, &[5, 6])?)?, 11);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn pools_give_back_what_they_keep_when_memory_runs_out() -> Result<()> {
    alone(|| {
        let (first, second) = (Cuda::new(0)?, Cuda::new(0)?);
        let mut total = 0;
        // SAFETY: the driver has started, and `total` is a local.
        unsafe { cudarc::driver::sys::cuDeviceTotalMem_v2(&mut total, 0).result().unwrap() };
        for on in [&first, &second, &first] {
            drop(Vector::<u8, _>::with_capacity(on, total / 20 * 11)?);
            on.synchronize()?;
        }
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn a_dropped_policy_gives_back_its_part_before_memory_runs_out() -> Result<()> {
    alone(|| {
        let (stays, goes) = (Cuda::new(0)?, Cuda::new(0)?);
        let kept = Vector::from_slice(&stays, &[5, 6])?;
        let mut total = 0;
        // SAFETY: the driver has started, and `total` is a local.
        unsafe { cudarc::driver::sys::cuDeviceTotalMem_v2(&mut total, 0).result().unwrap() };
        drop(Vector::<u8, _>::with_capacity(&goes, total / 20 * 11)?);
        drop(goes);
        // This asks the driver, as another library would, and does not empty the pool first.
        Vector::<u8, _>::with_capacity(&Cuda::__without_pool(0)?, total / 20 * 11)?;
        assert_eq!(sum(&stays, &kept)?, 11);
        Ok(())
    })
}

/// With a pool each, a few hundred would use up the process's addresses.
#[test]
#[ignore = "needs a GPU"]
fn a_thousand_policies_hold_memory_at_once() -> Result<()> {
    let make = |i: u64| Vector::from_slice(&Cuda::new(0)?, &[i]);
    let vectors = Result::<Vec<_>>::from_iter((0..unless_small(1000, 3)).map(make))?;
    for (i, vector) in (0..).zip(vectors) {
        assert_eq!(vector.to_vec()?, [i]);
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_gpu_works_without_a_pool() -> Result<()> {
    // This sort needs more scratch than a stream keeps.
    let (on, len) = (Cuda::__without_pool(0)?, 200_000);
    let falling: Vec<u64> = (0..len).rev().collect();
    // SAFETY: each vector outlives a wait, and is used on this stream only.
    for on in [&on, &unsafe { on.no_wait() }] {
        let mut data = Vector::from_slice(on, &falling)?;
        sort(on, &mut data)?;
        assert_eq!(sum(on, &data)?, len * (len - 1) / 2);
        assert!(data.to_vec()?.into_iter().eq(0..len));
    }
    assert!(matches!(Vector::<u8, _>::with_capacity(&on, 1 << 50), Err(Error::OutOfMemory { .. })));
    Ok(())
}

/// Takes memory from another policy's pool, until it has none left to grant.
struct Rationed {
    source: Cuda,
    grants: Mutex<usize>,
    lent: Mutex<HashMap<usize, Vector<u8, Device>>>,
}

// SAFETY: a vector is aligned to 256 bytes, which is all that these tests ask for, and is kept until it is freed.
unsafe impl Allocator for Rationed {
    fn allocate(&self, layout: Layout, stream: *mut c_void) -> Option<NonNull<u8>> {
        assert_eq!((stream, layout.align()), (self.source.stream(), 256));
        let mut grants = self.grants.lock().unwrap();
        *grants = grants.checked_sub(1)?;
        let mut memory = Vector::with_capacity(&self.source, layout.size()).ok()?;
        let first = NonNull::new(memory.as_mut_ptr())?;
        self.lent.lock().unwrap().insert(first.addr().get(), memory);
        Some(first)
    }

    unsafe fn free(&self, ptr: NonNull<u8>, _: Layout, _: *mut c_void) {
        self.lent.lock().unwrap().remove(&ptr.addr().get()).expect("it was lent");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn all_scratch_comes_from_the_allocator_which_may_refuse() -> Result<()> {
    let source = Cuda::new(0)?;
    let allocator = Arc::new(Rationed { source: source.clone(), grants: Mutex::new(1), lent: Mutex::default() });
    let on = source.with_allocator(allocator.clone());
    let falling: Vec<u64> = (0..50_000).rev().collect();
    let mut data = Vector::from_slice(&on, &falling)?;
    for grants in 0.. {
        *allocator.grants.lock().unwrap() = grants;
        let outcome = sort(&on, &mut data);
        assert_eq!(allocator.lent.lock().unwrap().len(), 1, "scratch was not given back");
        match outcome {
            Err(Error::OutOfMemory { .. }) => assert!(data.to_vec()? == falling),
            other => {
                other?;
                assert_ne!(grants, 0, "the scratch came from elsewhere");
                break;
            }
        }
    }
    assert!(data.to_vec()?.into_iter().eq(0..50_000));
    drop(data);
    assert!(allocator.lent.lock().unwrap().is_empty());
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn work_on_a_borrowed_stream_comes_after_what_is_on_it() -> Result<()> {
    let (owner, other) = (Cuda::new(0)?, Cuda::new(0)?);
    // SAFETY: `owner` outlives both policies, and `flags` is used on its stream only.
    let (hasty, borrower) = unsafe { (owner.no_wait(), other.with_stream(owner.stream())) };
    let mut flags = Vector::from_slice(&owner, &[0; 4])?;
    // Loading a kernel may wait for the GPU, so that is done first.
    assert_eq!(sum(&borrower, &flags)?, 0);

    let steps = unless_small(1 << 22, 1 << 16);
    let slow = move |i: usize| {
        let noise = (0..steps).fold(i as u64 + 1, |x, _| (x ^ x >> 7).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        u64::from(i != 1 && noise != 0)
    };
    copy(&hasty, tabulated(4, slow), &mut flags)?;
    assert_eq!(sum(&borrower, &flags)?, 3);
    owner.synchronize()
}

#[test]
#[ignore = "needs a GPU"]
fn memory_is_not_reused_while_another_stream_reads_it() -> Result<()> {
    let (maker, reader, steps) = (Cuda::new(0)?, Cuda::new(0)?, unless_small(1 << 22, 1 << 14));
    let items = Vector::from_slice(&maker, &[5u64, 6])?;
    let summing = std::thread::spawn(move || {
        let view = items.view();
        // The index comes out of the loop, so the item is read after it.
        let late = move |i: usize| {
            let noise = (0..steps).fold(i as u64 + 1, |x, _| (x ^ x >> 7).wrapping_mul(0x9E37_79B9_7F4A_7C15));
            view[i + usize::from(noise == 0)]
        };
        reduce(&reader, tabulated(2, late), 0, op::plus)
    });
    while !summing.is_finished() {
        Vector::from_slice(&maker, &[0u64, 0])?;
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    assert_eq!(summing.join().unwrap()?, 11);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_panic_is_reported_once_by_the_next_wait() -> Result<()> {
    let on = Cuda::new(0)?;
    let (table, mut out) = (Vector::from_slice(&on, &[1, 2, 3])?, Vector::from_slice(&on, &[0; 3])?);
    let (outcome, at) = look_up(&on, &table, 1, &mut out);
    let is_it = |outcome| matches!(outcome, Err(Error::Panicked { file, line, .. }) if file == file!() && line == at);
    assert!(is_it(outcome));

    // SAFETY: both vectors outlive the waits, and are used on this stream only.
    let hasty = unsafe { on.no_wait() };
    let waits: [&dyn Fn() -> Result<()>; 3] =
        [&|| on.synchronize(), &|| table.to_vec().map(drop), &|| sum(&hasty, &table).map(drop)];
    for wait in waits {
        look_up(&hasty, &table, 1, &mut out).0?;
        (0..unless_small(2000, 3)).try_for_each(|_| look_up(&hasty, &table, 0, &mut out).0)?;
        assert!(is_it(wait()));
        assert_eq!(sum(&on, &out)?, 6);
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn threads_that_share_a_policy_get_their_own_results_and_errors() -> Result<()> {
    let on = &Cuda::new(0)?;
    let work = |thread: u64| {
        let (table, mut out) = (Vector::from_slice(on, &[thread; 9000])?, Vector::from_slice(on, &[0; 9000])?);
        for _ in 0..unless_small(200, 3) {
            let (outcome, _) = look_up(on, &table, thread as usize % 2, &mut out);
            assert!(matches!((thread % 2, &outcome), (0, Ok(())) | (1, Err(Error::Panicked { .. }))), "{outcome:?}");
            assert_eq!(sum(on, &table)?, thread * 9000);
        }
        Ok(())
    };
    support::on_threads(unless_small(16, 4), |thread| work(thread as u64))
}

#[test]
#[ignore = "needs a GPU"]
fn each_of_many_calls_has_its_own_panic_or_none() -> Result<()> {
    let on = Cuda::new(0)?;
    let items = collect(&on, 0..100_000u64)?;
    // There are more rounds than marks for the stop word, and the panics fall on other marks each time round.
    for round in 0..unless_small(600, 9) {
        let fatal = if round % 7 == 0 { round * 150 } else { u64::MAX };
        let (checked, at) = (items.view().map(move |x| if x == fatal { panic!() } else { x }), line!());
        let mut sums = Vector::with_capacity(&on, items.len())?;
        match inclusive_scan(&on, checked, sums.spare(), u64::wrapping_add) {
            Err(Error::Panicked { line, .. }) => assert_eq!((line, round % 7, sums.len()), (at, 0, 0)),
            outcome => assert_eq!((outcome?, round % 7 > 0, get(&on, &sums, 99_999)?), ((), true, Some(4_999_950_000))),
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn under_no_wait_a_panic_stops_the_later_steps_of_its_call() -> Result<()> {
    let on = Cuda::new(0)?;
    let mut data = Vector::from_slice(&on, &[3u64, 0, 1])?;
    // SAFETY: the vector outlives the wait, and is used on this stream only.
    let hasty = unsafe { on.no_wait() };
    let (outcome, at) = (shuffle(&hasty, data.view_mut().bimap(|x| 6 / x, |x| x), 1), line!());
    assert!(matches!(outcome.and(on.synchronize()), Err(Error::Panicked { line, .. }) if line == at));
    assert_eq!(data.to_vec()?, [3, 0, 1]);
    Ok(())
}

#[test]
#[cfg(unix)]
#[ignore = "needs a GPU"]
fn a_forked_child_gets_an_error_and_the_parent_goes_on() -> Result<()> {
    alone(|| {
        let on = Cuda::new(0)?;
        let items = Vector::from_slice(&on, &[5, 6])?;
        let mut status = -1;
        // SAFETY: no other thread of this process is at work, and the child leaves without running the parent's code.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                let errors = [sum(&on, &items).err(), items.to_vec().err(), Cuda::new(0).err()];
                let all_say_so =
                    errors.iter().all(|error| error.as_ref().is_some_and(|e| e.to_string().contains("fork")));
                drop((items, on));
                libc::_exit(i32::from(!all_say_so));
            }
            libc::waitpid(child, &mut status, 0);
        }
        assert_eq!((status, sum(&on, &items)?), (0, 11));
        Ok(())
    })
}
