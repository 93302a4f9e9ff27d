//! `Par` shares out a few items if they are costly, and still evaluates each once where it promises to.

use crate::support::Outcome;
use scramjet::prelude::*;
use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

const LEN: usize = 21;

type Identity<'a> = &'a (dyn Fn(usize) -> usize + Sync);

/// `call` gets the identity. Each item but the first waits in it until two threads are at work, or for a time that no
/// run needs. This gives how often it ran.
fn shared_out(call: impl FnOnce(Identity) -> Outcome + Send) -> scramjet::Result<usize> {
    let (begun, threads) = (AtomicUsize::new(0), Mutex::new(HashSet::new()));
    let slowly = |i: usize| {
        let (began, _) = (Instant::now(), begun.fetch_add(1, Relaxed));
        threads.lock().unwrap().insert(thread::current().id());
        thread::sleep(Duration::from_micros(100));
        while i > 0 && threads.lock().unwrap().len() < 2 && began.elapsed().as_secs() < 1 {
            thread::yield_now();
        }
        i
    };
    rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap().install(|| call(&slowly))?;
    assert!(threads.lock().unwrap().len() > 1);
    Ok(begun.into_inner())
}

fn is_shared_out(call: impl FnOnce(Identity) -> Outcome + Send) -> Outcome {
    shared_out(call).map(|calls| assert_eq!(calls, LEN))
}

#[test]
fn in_a_reduction() -> Outcome {
    is_shared_out(|slowly| count_if(&Par, 0..LEN, |i| slowly(i) % 2 == 0).map(|count| assert_eq!(count, 11)))
}

#[test]
fn in_a_selection_in_place() -> Outcome {
    let mut items = Vec::from_iter(0..LEN);
    is_shared_out(|slowly| remove_if(&Par, &mut items, |i| slowly(i) % 5 > 0).map(|count| assert_eq!(count, 5)))?;
    assert_eq!(items[..5], [0, 5, 10, 15, 20]);
    Ok(())
}

#[test]
fn in_a_partition() -> Outcome {
    let mut items = Vec::from_iter(0..LEN);
    is_shared_out(|slowly| partition(&Par, &mut items, |i| slowly(i) >= 15).map(|count| assert_eq!(count, 6)))?;
    assert!(items.into_iter().eq((15..LEN).chain(0..15)));
    Ok(())
}

#[test]
fn in_a_scan() -> Outcome {
    let mut sums = [0; LEN];
    is_shared_out(|slowly| inclusive_scan(&Par, tabulated(LEN, slowly), &mut sums, op::plus))?;
    assert_eq!(sums, std::array::from_fn(|i| i * (i + 1) / 2));
    Ok(())
}

#[test]
fn in_a_histogram() -> Outcome {
    let mut counts = [0; 4];
    is_shared_out(|slowly| bincount(&Par, tabulated(LEN, |i| slowly(i) % 5), &mut counts, 4))?;
    assert_eq!(counts, [5, 4, 4, 4]);
    Ok(())
}

#[test]
fn in_the_folds_of_runs() -> Outcome {
    let (keys, mut sums) = (tabulated(LEN, |i| i / 10), [0; 3]);
    is_shared_out(|slowly| {
        reduce_by_key(&Par, keys, tabulated(LEN, slowly), discard(), &mut sums, op::plus).map(drop)
    })?;
    assert_eq!(sums, [45, 145, 20]);
    Ok(())
}

#[test]
fn in_the_fold_of_a_chain() -> Outcome {
    is_shared_out(|slowly| {
        let sum = Par.iter(0..LEN).map(slowly).fold(0, op::plus, op::plus)?;
        assert_eq!(sum, 210);
        Ok(())
    })
}

#[test]
fn in_a_sort_by_key() -> Outcome {
    let mut items = Vec::from_iter(0..LEN);
    shared_out(|slowly| sort_on(&Par, &mut items, |i| slowly(i) % 2))?;
    assert!(items.into_iter().eq((0..LEN).step_by(2).chain((1..LEN).step_by(2))));
    Ok(())
}

/// A slow comparison. The calling thread finds the first cuts alone, so only those of the greatest item wait for
/// another.
fn less(slowly: Identity) -> impl Fn(usize, usize) -> bool + Copy + Sync {
    move |a, b| slowly(usize::from(a.max(b) == 98)) < 2 && a / 2 < b / 2
}

#[test]
fn in_a_sort_by_comparison() -> Outcome {
    let mut items = Vec::from_iter((0..100).map(|i| i * 37 % 100));
    let mut expected = items.clone();
    expected.sort_by_key(|i| i / 2);
    shared_out(|slowly| sort_by(&Par, &mut items, less(slowly)))?;
    assert_eq!(items, expected);
    Ok(())
}

#[test]
fn in_a_merge_and_a_set_operation() -> Outcome {
    let (evens, odds, mut out) = (tabulated(50, |i| 2 * i), tabulated(50, |i| 2 * i + 1), [0; 100]);
    shared_out(|slowly| merge_by(&Par, evens, odds, &mut out, less(slowly)))?;
    assert!(out.into_iter().eq(0..100));
    shared_out(|slowly| set_union_by(&Par, odds, evens, &mut out, less(slowly)).map(|count| assert_eq!(count, 50)))?;
    assert!(out[..50].iter().copied().eq((1..100).step_by(2)));
    Ok(())
}
