//! What sorts give, and what they leave when they are stopped.

use crate::support::{ids, paired, same, sorted_on, under_every_policy};
use crate::{capped, for_any_keys, keys_of, least_cap};
use scramjet::prelude::*;
use scramjet::{Error, PinnedBuffer, Result, Streamed};
use std::ops::ControlFlow::{Break, Continue};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

under_every_policy!(sorts_are_stable, a_sort_that_is_stopped_keeps_its_items);
under_every_policy!(only [seq, cuda]: more_runs_than_one_pass_merges);

fn check_sort(on: &Auto, keys: &[u32], spare: usize) -> Result<()> {
    let (mut sorted, mut values) = (keys.to_vec(), PinnedBuffer::filled(on, keys.len(), 0)?);
    values.copy_from_slice(&ids(0, keys.len()));
    capped(on, spare, |it| it.sort_by_key(&mut sorted, &mut values))?;
    same(&paired(&sorted, &values), &sorted_on(&paired(keys, &ids(0, keys.len())), |pair| pair.0));
    Ok(())
}

fn sorts_are_stable(on: &Auto) {
    for_any_keys(on, |keys, spare| {
        let (mut alone, mut uncapped) = (keys.to_vec(), keys.to_vec());
        capped(on, spare, |it| it.sort(&mut alone))?;
        Streamed::new(on).sort(&mut uncapped)?;
        same(&alone, &sorted_on(keys, |key| key));
        same(&uncapped, &alone);
        check_sort(on, keys, spare)
    });
}

fn more_runs_than_one_pass_merges(on: &Auto) -> Result<()> {
    check_sort(on, &keys_of(2, crate::support::unless_small(270_000, 5000), 1), 0)
}

fn a_sort_that_is_stopped_keeps_its_items(on: &Auto) -> Result<()> {
    let keys = keys_of(3, 4000, 1);
    let cap = least_cap(on, |it| it.sort(&mut keys.clone()));
    // There are four portions in each of two passes, and then comes the end.
    for (last_report, panics) in (0..9).map(|report| (report, report % 3 == 0 && report < 8)) {
        let (mut data, reports) = (keys.clone(), Mutex::new(Vec::new()));
        let streamed = Streamed::new(on).with_cap(cap).with_progress(|progress| {
            let mut reports = reports.lock().unwrap();
            reports.push((progress.done, progress.total));
            let is_last = reports.len() > last_report;
            drop(reports);
            assert!(!(is_last && panics), "the progress function panics");
            if is_last { Break(()) } else { Continue(()) }
        });
        match catch_unwind(AssertUnwindSafe(|| streamed.sort(&mut data))) {
            Ok(Ok(())) => assert!(last_report == 8 && data.is_sorted()),
            Ok(Err(error)) => assert!(matches!(error, Error::Cancelled { .. }), "{error}"),
            Err(_) => assert!(panics),
        }
        same(&sorted_on(&data, |key| key), &sorted_on(&keys, |key| key));
        let dones = [0, 1024, 2048, 3072, 4000, 5024, 6048, 7072, 8000];
        assert_eq!(*reports.lock().unwrap(), dones.map(|done| (done, 8000))[..=last_report]);
    }
    Ok(())
}

#[test]
fn a_key_that_lies_loses_no_item() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    #[derive(Clone, Copy)]
    struct Liar(u32);
    impl Ordered for Liar {
        type Key = u32;
        /// It changes from the last run on.
        fn key(self) -> u32 {
            if CALLS.load(Relaxed) < 5 { self.0 } else { self.0.wrapping_mul(0x9E37_79B1) }
        }
    }
    let keys = keys_of(3, 5000, 1);
    let mut data = Vec::from_iter(keys.iter().copied().map(Liar));
    let Err(Error::CapTooSmall { needed, .. }) = Streamed::new(&Seq).with_cap(0).sort(&mut data) else { panic!() };
    let streamed = Streamed::new(&Seq).with_cap(needed).with_progress(|_| {
        CALLS.fetch_add(1, Relaxed);
        Continue(())
    });
    assert!(matches!(streamed.sort(&mut data), Ok(()) | Err(Error::UnsteadyKey { .. })));
    same(&sorted_on(&Vec::from_iter(data.iter().map(|item| item.0)), |key| key), &sorted_on(&keys, |key| key));
}
