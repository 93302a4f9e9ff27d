//! A panic in a closure is reported with its place.

use crate::harness::*;
use crate::items::*;
use scramjet::Error;
use scramjet::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

every_policy!(alone: in_a_transform, in_at, in_an_atomic, of_an_index, in_a_scan, in_a_selection, in_a_comparator);

const LEN: usize = 20_000;

/// That `call` panics at a line of this file, or, with no line, anywhere.
#[track_caller]
fn panics(on: &Auto, at: Option<u32>, call: impl FnOnce() -> Outcome) {
    match (kind(on), catch_unwind(AssertUnwindSafe(call))) {
        (Kind::Host, Err(payload)) => assert!(payload.downcast_ref::<String>().unwrap().contains("out of bounds")),
        (Kind::Sim | Kind::Gpu, Ok(Err(Error::Panicked { file, line, .. }))) => {
            assert!(at.map_or(line > 0, |at| (file.as_str(), line) == (file!(), at)), "{file}:{line}");
        }
        (_, outcome) => panic!("{outcome:?}"),
    }
}

/// Where threads cooperate, a device may be lost, but then it says why.
#[track_caller]
fn works_or_is_lost(on: &Auto, table: &Items<u32>) {
    match table.to_vec() {
        Ok(items) => same(&items, &ids(0, LEN)),
        Err(Error::DeviceLost { cause, .. }) => assert!(kind(on) != Kind::Host && cause.contains(file!()), "{cause}"),
        Err(other) => panic!("{other}"),
    }
}

fn in_a_transform(on: &Auto) -> Outcome {
    let (table, mut out) = (up(on, &ids(0, LEN)), Vector::with_capacity(on, LEN)?);
    let view = table.view();
    panics(on, Some(line!()), || tabulate(on, out.spare(), move |i| view[i + 1]));
    assert!(out.is_empty());
    writes(on, &ids(0, LEN), |out| copy(on, &table, out));
    Ok(())
}

fn in_at(on: &Auto) -> Outcome {
    let three = counting(0u32).take(3);
    panics(on, Some(line!()), || for_each(on, 0..4, move |i| _ = three.at(i)));
    Ok(())
}

fn in_an_atomic(on: &Auto) -> Outcome {
    let mut cells = up(on, &[0u32; 3]);
    let cell = cells.atomic_view();
    panics(on, Some(line!()), || for_each(on, 0..4, move |i| cell.store(i, 1)));
    Ok(())
}

fn of_an_index(on: &Auto) -> Outcome {
    let (table, mut out) = (up(on, &[1u32, 2]), up(on, &[0u32; 4]));
    for wrong in [-1i16, 2, i16::MIN] {
        let indices = up(on, &[wrong, wrong]);
        panics(on, None, || gather(on, &indices, &table, out.slice_mut(1..3)));
        panics(on, None, || scatter(on, &table, &indices, out.slice_mut(1..3)));
    }
    assert_eq!(out.to_vec()?, [0; 4]);
    Ok(())
}

fn in_a_scan(on: &Auto) -> Outcome {
    let table = up(on, &ids(0, LEN));
    let view = table.view();
    let (next, line) = (tabulated(LEN, move |i| view[i + 1]), line!());
    panics(on, Some(line), || inclusive_scan(on, next, discard(), u32::wrapping_add));
    works_or_is_lost(on, &table);
    Ok(())
}

fn in_a_selection(on: &Auto) -> Outcome {
    let table = up(on, &ids(0, LEN));
    let view = table.view();
    // The first tile panics, and the others wait for it.
    let (pred, line) = (move |i: usize| is_odd(view[i.wrapping_sub(1)]), line!());
    panics(on, Some(line), || copy_if(on, 0..LEN, discard(), pred).map(drop));
    works_or_is_lost(on, &table);
    Ok(())
}

fn in_a_comparator(on: &Auto) -> Outcome {
    let (table, mut rows) = (up(on, &ids(0, LEN)), up(on, &Vec::from_iter(0..LEN)));
    let view = table.view();
    let (less, line) = (move |a: usize, b: usize| view[a + 1] > view[b + 1], line!());
    panics(on, Some(line), || sort_by(on, &mut rows, less));
    works_or_is_lost(on, &table);
    Ok(())
}
