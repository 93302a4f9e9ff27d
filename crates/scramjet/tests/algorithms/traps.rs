//! A panic where threads cooperate is reported with its place, though it may end the GPU's context.

use crate::harness::*;
use crate::items::*;
use crate::panics::{LEN, panics_at};
use crate::testing::alone;
use scramjet::Error;
use scramjet::prelude::*;
use std::panic::Location;

under_every_policy!(in_a_scan, in_a_selection, in_a_comparator, of_an_index_in_a_reduction);

/// A device may be lost, but then it says why.
#[track_caller]
fn works_or_is_lost(on: &Auto, table: &Items<u32>) {
    match table.to_vec() {
        Ok(items) => same(&items, &ids(0, LEN)),
        Err(Error::DeviceLost { cause, .. }) => assert!(kind(on) != Kind::Host && cause.contains(file!()), "{cause}"),
        Err(other) => panic!("{other}"),
    }
}

fn in_a_scan(on: &Auto) -> Outcome {
    alone(|| {
        let table = up(on, &ids(0, LEN));
        let view = table.view();
        let (next, at) = (tabulated(LEN, move |i| view[i + 1]), Location::caller());
        panics_at(on, at, || inclusive_scan(on, next, discard(), u32::wrapping_add));
        works_or_is_lost(on, &table);
        Ok(())
    })
}

fn in_a_selection(on: &Auto) -> Outcome {
    alone(|| {
        let table = up(on, &ids(0, LEN));
        let view = table.view();
        // The first tile panics, and the others wait for it.
        let (pred, at) = (move |i: usize| is_odd(view[i.wrapping_sub(1)]), Location::caller());
        panics_at(on, at, || copy_if(on, 0..LEN, discard(), pred).map(drop));
        works_or_is_lost(on, &table);
        Ok(())
    })
}

fn in_a_comparator(on: &Auto) -> Outcome {
    alone(|| {
        let (table, mut rows) = (up(on, &ids(0, LEN)), up(on, &Vec::from_iter(0..LEN)));
        let view = table.view();
        let (less, at) = (move |a: usize, b: usize| view[a + 1] > view[b + 1], Location::caller());
        panics_at(on, at, || sort_by(on, &mut rows, less));
        works_or_is_lost(on, &table);
        Ok(())
    })
}

fn of_an_index_in_a_reduction(on: &Auto) -> Outcome {
    alone(|| {
        let (table, indices) = (up(on, &ids(0, LEN)), up(on, &ids(1, LEN)));
        let (next, at) = (table.view().permute(&indices), Location::caller());
        panics_at(on, at, || reduce(on, next, 0, u32::wrapping_add).map(drop));
        works_or_is_lost(on, &table);
        Ok(())
    })
}
