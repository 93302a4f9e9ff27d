//! Grids that are too large or ill-formed, and kernels that panic. Every policy gives the same errors.

use crate::each_thread;
use crate::support::*;
use scramjet::block::Global;
use scramjet::prelude::*;
use scramjet::{Error, Grid, launch};

under_every_policy!(bad_grids, panics);

fn bad_grids(on: &Auto) -> Outcome {
    let run = |grid| {
        each_thread(on, grid, 1, |block| {
            let array = block.shared::<u32, 10_000>();
            array.set(block.thread(), 7);
            block.barrier();
            array.get(0)
        })
    };
    let cases = [
        (Grid::new(1, 1025), "1025 threads in a block"),
        (Grid::new(1, (32, 32, 2)), "2048 threads in a block"),
        (Grid::new(1, (1, 1, 65)), "65 threads along z"),
        (Grid::new((1, 65_536), 1), "65536 blocks along y"),
        (Grid::new((1, 1, 65_536), 1), "65536 blocks along z"),
        (Grid::new((1 << 16, 1 << 15), 1), "2147483648 blocks"),
        (Grid::new((usize::MAX, 2), 1), "blocks of threads"),
        (Grid::new(1, 1).with_shared::<u64>(usize::MAX), "bytes of shared memory"),
        (Grid::new(1, 1).with_shared::<u8>(228 << 10), "233472 bytes of shared memory"),
        (Grid::new(1, 1).with_shared::<u8>(200 << 10), "bytes of shared memory"),
        (Grid::new(1, (4, 0)), "at least one thread"),
        (Grid::new(-1, 1), "negative"),
    ];
    for (grid, words) in cases {
        let message = run(grid).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!((run(Grid::new((3, 0), 1))?, run(Grid::new(1, 1))?), (vec![0], vec![7]));
    Ok(())
}

/// The other threads wait for the one that panics, and the policy goes on working.
fn panics(on: &Auto) -> Outcome {
    let first = line!();
    let run = |case: u32| {
        each_thread(on, Grid::new(4, (10, 10)).with_shared::<u32>(4), 400, move |block| {
            let is_picked = |wanted| usize::from(case == wanted && block.global_thread() == 277);
            assert!(is_picked(1) == 0, "boom");
            block.shared::<u32, 100>().set(block.thread() + 99 * is_picked(2), 0);
            block.dynamic_shared::<u32>(4 + is_picked(3));
            let [own] = block.load(counting(0).take(100), 0..100 + is_picked(4), 0);
            block.assert_threads((10, 10 + is_picked(5)));
            block.reduce(own, op::plus)
        })
    };
    for case in 1..=5 {
        let Err(Error::Panicked { file, line, .. }) = run(case) else { panic!("case {case} did not panic") };
        assert_eq!((&*file, line), (file!(), first + 3 + case));
    }
    assert_eq!(run(0)?, [4950; 400]);
    assert!(matches!(each_thread(on, Grid::new(1, 9), 8, |_| 0), Err(Error::Panicked { .. })));
    Ok(())
}

#[test]
fn an_output_of_another_place_is_refused() -> Outcome {
    let (sim, host) = (policy("sim"), policy("seq"));
    let mut items = up(&host, &[0]);
    assert!(matches!(Global::new(&sim, &mut items), Err(Error::WrongPlace { .. })));
    let out = Global::new(&host, &mut items)?;
    // SAFETY: there is one thread.
    let outcome = unsafe { launch(&sim, Grid::new(1, 1), move |block| block.write(out, 0, 1)) };
    assert!(matches!(outcome, Err(Error::Panicked { .. })) && items.to_vec()? == [0]);
    Ok(())
}

#[test]
fn a_kernel_on_the_cpu_may_borrow_and_allocate() -> Outcome {
    let seen = std::sync::Mutex::new(Vec::new());
    // SAFETY: no thread waits while it holds the lock.
    unsafe { launch(&Par, Grid::new(3, 2), |block| seen.lock().unwrap().push(block.global_thread()))? };
    assert_eq!(sorted_on(&seen.into_inner().unwrap(), |i| i), [0, 1, 2, 3, 4, 5]);
    // SAFETY: the array is not used.
    let outcome = unsafe { launch(&Seq, Grid::new(1, 1), |block| _ = block.shared::<u8, 50_000>()) };
    assert!(matches!(outcome, Err(Error::LimitExceeded { needed: 50_000, limit: 49_152, .. })));
    Ok(())
}
