//! A panic is reported with its place, and the policy stays usable.

use crate::gather::windowed;
use crate::support::*;
use scramjet::Error;
use scramjet::prelude::*;
use std::panic::{AssertUnwindSafe, Location, catch_unwind};

under_every_policy!(in_a_transform, in_at, in_an_atomic, of_an_index, of_one_index_among_many, of_a_permutation);
under_every_policy!(in_a_scan, in_a_selection, in_a_comparator, of_an_index_in_a_reduction);
under_every_policy!(of_offsets_at_their_second_reading);

const LEN: usize = 20_000;

/// That `call` panics on the line of the caller.
#[track_caller]
fn panics(on: &Auto, call: impl FnOnce() -> Outcome) {
    panics_at(on, Location::caller(), call);
}

/// That `call` panics on the line of `at`.
#[track_caller]
fn panics_at(on: &Auto, at: &Location, call: impl FnOnce() -> Outcome) {
    match (kind(on), catch_unwind(AssertUnwindSafe(call))) {
        (Kind::Host, Err(payload)) => {
            // The payload names a place only where that of the panic itself is in the library.
            let (said, place) = (payload.downcast_ref::<String>().unwrap(), format!("{}:{}:", at.file(), at.line()));
            assert!(said.starts_with("index out of bounds") || said.contains(&place), "{said}");
        }
        (Kind::Sim | Kind::Gpu, Ok(Err(Error::Panicked { file, line, .. }))) => {
            assert_eq!((file.as_str(), line), (at.file(), at.line()));
        }
        (_, outcome) => panic!("{outcome:?}"),
    }
}

fn in_a_transform(on: &Auto) -> Outcome {
    let (table, mut out) = (up(on, &ids(0, LEN)), Vector::with_capacity(on, LEN)?);
    let view = table.view();
    panics(on, || tabulate(on, out.spare(), move |i| view[i + 1]));
    assert!(out.is_empty());
    writes(on, &ids(0, LEN), |out| copy(on, &table, out));
    Ok(())
}

fn in_at(on: &Auto) -> Outcome {
    let three = counting(0u32).take(3);
    panics(on, || for_each(on, 0..4, move |i| _ = three.at(i)));
    Ok(())
}

fn in_an_atomic(on: &Auto) -> Outcome {
    let mut cells = up(on, &[0u32; 3]);
    let cell = cells.atomic_view();
    panics(on, || for_each(on, 0..4, move |i| cell.store(i, 1)));
    Ok(())
}

fn of_an_index(on: &Auto) -> Outcome {
    let (table, mut out) = (up(on, &[1u32, 2]), up(on, &[0u32; 4]));
    for wrong in [-1i16, 2, i16::MIN] {
        let indices = up(on, &[wrong, wrong]);
        panics(on, || gather(on, &indices, &table, out.slice_mut(1..3)));
        panics(on, || scatter(on, &table, &indices, out.slice_mut(1..3)));
        panics(on, || gather_where(on, &indices, constant(true), &table, out.slice_mut(1..3)));
        panics(on, || scatter_where(on, &table, &indices, constant(true), out.slice_mut(1..3)));
    }
    assert_eq!(out.to_vec()?, [0; 4]);
    Ok(())
}

/// The threads that go on must not wait for the one that has stopped.
fn of_one_index_among_many(on: &Auto) -> Outcome {
    let (tuned, len) = windowed(on);
    let (table, mut out) = (up(on, &ids(0, len)), up(on, &ids(0, len)));
    for (at, wrong) in [(0, -1), (len / 2, len as i64), (len / 3, 1 << 32), (len - 1, i64::MIN)] {
        let indices = up(on, &Vec::from_iter((0..len).map(|i| if i == at { wrong } else { (i * 7919 % len) as i64 })));
        panics(on, || gather(&tuned, &indices, &table, &mut out));
    }
    assert!(out.to_vec()?.iter().all(|&id| (id as usize) < len));
    Ok(())
}

/// The line is that of the `permute` whose index is wrong, wherever the range is made and used.
fn of_a_permutation(on: &Auto) -> Outcome {
    let (table, good, bad) = (up(on, &[1u32, 2]), up(on, &[1i16, 0]), up(on, &[0i16, 2]));
    for (first, second, wrong) in [(&bad, &good, 0), (&good, &bad, 1)] {
        let (inner, at_inner) = (table.view().permute(first), Location::caller());
        let (outer, at_outer) = (inner.permute(second), Location::caller());
        panics_at(on, [at_inner, at_outer][wrong], || copy(on, outer, discard()));
        panics_at(on, [at_inner, at_outer][wrong], || for_each(on, 0..2, move |i| _ = outer.at(i)));
    }
    let (table, bad) = (table.view(), bad.view());
    panics(on, || for_each(on, 0..2, move |i| _ = table.permute(bad).at(i)));
    Ok(())
}

fn in_a_scan(on: &Auto) -> Outcome {
    let table = up(on, &ids(0, LEN));
    let view = table.view();
    let (next, at) = (tabulated(LEN, move |i| view[i + 1]), Location::caller());
    panics_at(on, at, || inclusive_scan(on, next, discard(), u32::wrapping_add));
    writes(on, &ids(0, LEN), |out| copy(on, &table, out));
    Ok(())
}

fn in_a_selection(on: &Auto) -> Outcome {
    let table = up(on, &ids(0, LEN));
    let view = table.view();
    // The first tile panics, and the others wait for it.
    let (pred, at) = (move |i: usize| is_odd(view[i.wrapping_sub(1)]), Location::caller());
    panics_at(on, at, || copy_if(on, 0..LEN, discard(), pred).map(drop));
    writes(on, &ids(0, LEN), |out| copy(on, &table, out));
    Ok(())
}

fn in_a_comparator(on: &Auto) -> Outcome {
    let (table, mut rows) = (up(on, &ids(0, LEN)), up(on, &Vec::from_iter(0..LEN)));
    let view = table.view();
    let (less, at) = (move |a: usize, b: usize| view[a + 1] > view[b + 1], Location::caller());
    panics_at(on, at, || sort_by(on, &mut rows, less));
    writes(on, &ids(0, LEN), |out| copy(on, &table, out));
    Ok(())
}

fn of_an_index_in_a_reduction(on: &Auto) -> Outcome {
    let (table, indices) = (up(on, &ids(0, LEN)), up(on, &ids(1, LEN)));
    let (next, at) = (table.view().permute(&indices), Location::caller());
    panics_at(on, at, || reduce(on, next, 0, u32::wrapping_add).map(drop));
    writes(on, &ids(0, LEN), |out| copy(on, &table, out));
    Ok(())
}

/// The offsets are read once to check them, and again by a kernel whose output the next one takes for indices.
fn of_offsets_at_their_second_reading(on: &Auto) -> Outcome {
    let (items, stored, mut sums) = (up(on, &[1u32; 100]), up(on, &[0u32, 50, 100]), up(on, &[7u32; 2]));
    let mut reads = up(on, &[0u32]);
    let (reads, table) = (reads.atomic_view(), items.view());
    let (offsets, at) =
        (stored.view().map(move |x| x * table[reads.fetch_add(0, 1) as usize / 5 * 100]), Location::caller());
    panics_at(on, at, || segmented_reduce(on, &items, offsets, &mut sums, 0, u32::wrapping_add));
    assert_eq!(sums.to_vec()?, [7; 2]);
    Ok(())
}
