//! Set operations on two halves of the size, and the whole of `filter_unkept`.

use crate::bench::{Array, Bench, Case, LARGE, LARGE_FOR_SLOW, Outcome, Slice, numbers, words};
use crate::check::rank;
use anyhow::Result;
use scramjet::prelude::*;

pub const CASES: &[Case] = &[
    Case { name: "set_difference_i32", large: LARGE, run: difference },
    Case { name: "set_intersection_i32", large: LARGE, run: intersection },
    Case { name: "set_difference_zip", large: LARGE, run: zipped_difference },
    Case { name: "filter_unkept", large: LARGE_FOR_SLOW, run: filter_unkept },
];

/// Gaps of 1 to 3 give each side half of the integers, so half of one is in the other.
fn sides(bench: &Bench) -> scramjet::Result<(Array<i32>, Array<i32>)> {
    Ok((bench.ascending(bench.n / 2, 1, 1, 4)?, bench.ascending(bench.n / 2, 2, 1, 4)?))
}

/// Checks that `out` holds the items of `column` whose key in `a` has a partner in `b`, or those whose key has none.
fn check_kept(bench: &Bench, paired: bool, count: usize, [a, b, column, out]: [Slice<i32>; 4]) -> Result<()> {
    let kept = move |i: usize| {
        let partner = rank(b, |key| key < a[i]) + (i - rank(a, |key| key < a[i]));
        paired == (partner < b.len() && b[partner] == a[i])
    };
    bench.check_selection(a.len(), count, kept, move |i, at| out[at] == column[i])
}

/// The difference of rows by their first column. The right side's second column is never stored.
fn subtract_rows(on: &Auto, [a, b, keys, out, out_keys]: &mut [Array<i32>; 5]) -> scramjet::Result<usize> {
    set_difference_by(on, zip((&*a, &*keys)), zip((&*b, constant(0))), zip((out, out_keys)), |a, b| a.0 < b.0)
}

fn check_rows(bench: &Bench, count: usize, arrays: &[Array<i32>; 5]) -> Result<()> {
    let [a, b, keys, out, out_keys] = arrays.each_ref().map(Array::view);
    check_kept(bench, false, count, [a, b, a, out])?;
    check_kept(bench, false, count, [a, b, keys, out_keys])
}

fn difference(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let ((a, b), mut out) = (sides(bench)?, bench.zeros(n / 2)?);
    let (us, count) = timer.time(|| set_difference(on, &a, &b, &mut out))?;
    check_kept(bench, false, count, [&a, &b, &a, &out].map(Array::view))?;
    Ok((us, 8 * (n / 2) + 4 * count))
}

fn intersection(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let ((a, b), mut out) = (sides(bench)?, bench.zeros(n / 2)?);
    let (us, count) = timer.time(|| set_intersection(on, &a, &b, &mut out))?;
    check_kept(bench, true, count, [&a, &b, &a, &out].map(Array::view))?;
    Ok((us, 8 * (n / 2) + 4 * count))
}

fn zipped_difference(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let ((a, b), half) = (sides(bench)?, n / 2);
    let mut arrays = [a, b, collect(on, words(half, 3))?, bench.zeros(half)?, bench.zeros(half)?];
    let (us, count) = timer.time(|| subtract_rows(on, &mut arrays))?;
    check_rows(bench, count, &arrays)?;
    Ok((us, 12 * half + 8 * count))
}

/// The baseline's steps, on buffers that exist already as they do there.
fn filter_unkept(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let half = n / 2;
    let (new, old) = (numbers(half, 1, 0, half as i64), numbers(half, 2, 0, half as i64));
    let zeros = || bench.zeros(half);
    let mut arrays = [zeros()?, zeros()?, zeros()?, zeros()?, zeros()?];
    let (us, count) = timer.time_restored(
        &mut arrays,
        |[a, b, keys, ..]| copy(on, new, a).and(copy(on, old, b)).and(copy(on, words(half, 3), keys)),
        |arrays| {
            let [a, b, keys, ..] = arrays;
            sort_by_key(on, a, keys)?;
            sort(on, b)?;
            subtract_rows(on, arrays)
        },
    )?;
    let [a, b, keys, ..] = arrays.each_ref().map(Array::view);
    bench.check_sorted_pairs(collect(on, new)?, 3, a, keys)?;
    bench.check_sorted(old.map(|value| value as u64), move |i| b[i] as u64)?;
    check_rows(bench, count, &arrays)?;
    Ok((us, 12 * half + 8 * count))
}
