//! Counts of items and of runs.

use crate::support::*;
use scramjet::prelude::*;
use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

under_every_policy!(counts);

fn counts(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let x = case.runs();
        let xs = up(on, &x);
        assert_eq!(count(on, &xs, 0)?, filtered(&x, |x| x == 0).len());
        assert_eq!(count_if(on, &xs, is_odd)?, filtered(&x, is_odd).len());
        assert_eq!(unique_count(on, &xs)?, x.chunk_by(|a, b| a == b).count());
        assert_eq!(unique_count_by(on, &xs, follows)?, x.chunk_by(|&a, &b| follows(a, b)).count());
        Ok(())
    })
}

/// Each item but the first waits until two are at work, or for a time that no run needs.
#[test]
fn a_few_costly_items_are_shared_out() -> Outcome {
    let (begun, threads) = (&AtomicUsize::new(0), &Mutex::new(HashSet::new()));
    let is_even = move |i: u32| {
        let (began, _) = (Instant::now(), begun.fetch_add(1, Relaxed));
        threads.lock().unwrap().insert(thread::current().id());
        thread::sleep(Duration::from_micros(100));
        while i > 0 && threads.lock().unwrap().len() < 2 && began.elapsed().as_secs() < 1 {
            thread::yield_now();
        }
        i.is_multiple_of(2)
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    assert_eq!(pool.install(|| count_if(&Par, 0..21, is_even))?, 11);
    assert_eq!((begun.load(Relaxed), threads.lock().unwrap().len() > 1), (21, true));
    Ok(())
}
