//! `Sim` finds each broken rule under every seed, and names the lines.

use crate::each_thread;
use scramjet::block::Block;
use scramjet::prelude::*;
use scramjet::{Error, Grid};

/// Checks that the kernel is stopped for this reason, at lines that are so far below that of the call.
#[track_caller]
fn stopped(words: &str, lines: &[u32], kernel: impl Fn(&Block) + Plain) {
    let first = std::panic::Location::caller().line();
    for seed in 0..8 {
        let outcome = each_thread(&Auto::of(&Sim::with_seed(seed)), Grid::new(2, 70), 140, kernel);
        let Err(Error::CheckFailed { reason, .. }) = outcome else { panic!("seed {seed} gave {outcome:?}") };
        let has_line = |line| reason.contains(&format!("{}:{}:", file!(), first + line));
        assert!(reason.contains(words) && lines.iter().all(has_line), "{reason}");
    }
}

#[test]
fn races() {
    stopped("race", &[4, 5], |block| {
        let (tile, i) = (block.shared::<usize, 70>(), block.thread());
        tile.set(i, i);
        block.barrier();
        let next = tile.get((i + 1) % 70);
        tile.set(i, next);
    });
    stopped("race", &[0], |block| block.shared::<u8, 1>().set(0, 1));
    // A shuffle orders no memory, and a warp's barrier none of another warp's.
    stopped("race", &[2, 4], |block| {
        let tile = block.shared::<u8, 70>();
        tile.set(block.thread(), 1);
        block.warp().shuffle(0, 0);
        tile.get(block.thread() ^ 1);
    });
    stopped("race", &[4, 7], |block| {
        let (tile, i) = (block.shared::<u32, 70>(), block.thread());
        tile.set(i, 0);
        block.barrier();
        tile.get(0);
        block.warp().sync();
        if i == 69 {
            tile.fetch_add(0, 1);
        }
    });
}

#[test]
fn reads_before_a_write() {
    stopped("before it is written", &[4], |block| {
        let tile = block.shared::<u8, 71>();
        tile.set(block.thread(), 1);
        block.barrier();
        tile.get(block.thread() + 1);
    });
    stopped("before it is written", &[0], |block| _ = block.shared::<u32, 1>().fetch_add(0, 1));
}

#[test]
fn meetings_that_some_threads_miss() {
    for some in [1, 32, 69] {
        stopped("miss the barrier", &[2], move |block| {
            if block.thread() < some {
                block.barrier();
            }
        });
    }
    stopped("some threads wait at", &[2, 4], |block| {
        if block.thread() < 32 {
            block.barrier();
        } else {
            block.any(true);
        }
    });
    stopped("miss the warp operation", &[2], |block| {
        if block.thread() != 66 {
            block.warp().reduce(1, op::plus);
        }
    });
    stopped("miss the barrier", &[2], |block| {
        for _ in 0..1 + block.thread() / 64 {
            block.reduce(1, op::plus);
        }
    });
}

#[test]
fn a_warp_may_order_its_own_items() {
    let got = each_thread(&Auto::of(&Sim::new()), Grid::new(1, 70), 70, |block| {
        let tile = block.shared::<usize, 70>();
        tile.set(block.thread(), block.thread());
        block.warp().sync();
        tile.get(block.thread() ^ 1)
    });
    assert_eq!(got.unwrap(), Vec::from_iter((0..70).map(|i| i ^ 1)));
}
