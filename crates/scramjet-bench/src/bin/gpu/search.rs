//! Mismatch, binary search, gather and merges.

use crate::bench::{Array, Bench, Case, LARGE, LARGE_FOR_SLOW, Outcome, Slice, numbers, words};
use crate::check::rank;
use anyhow::{Result, ensure};
use scramjet::prelude::*;
use scramjet_bench::input::between;

pub const CASES: &[Case] = &[
    Case { name: "mismatch_i32_end", large: LARGE, run: |bench| mismatch_at(bench, bench.n - 1) },
    Case { name: "mismatch_i32_1pct", large: LARGE, run: |bench| mismatch_at(bench, bench.n / 100) },
    Case { name: "mismatch_i32_middle", large: LARGE, run: |bench| mismatch_at(bench, bench.n / 2) },
    Case { name: "merge_u32", large: LARGE, run: merge_keys },
    Case { name: "merge_by_key_u32_u32", large: LARGE, run: merge_pairs },
    Case { name: "gather_u32", large: LARGE_FOR_SLOW, run: random_gather },
    Case { name: "lower_bound_u32", large: LARGE_FOR_SLOW, run: lower_bounds },
];

fn mismatch_at(&Bench { on, n, timer }: &Bench, at: usize) -> Outcome {
    let items = numbers::<i32>(n, 1, 0, 1 << 30);
    let (a, mut b) = (collect(on, items)?, collect(on, items)?);
    copy(on, constant(-1).take(1), b.slice_mut(at..at + 1))?;
    let (us, found) = timer.time(|| mismatch(on, &a, &b))?;
    ensure!(found == Some(at), "the result is {found:?}, not {at}");
    Ok((us, 8 * (at + 1)))
}

fn random_gather(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let items = collect(on, numbers::<u32>(n, 2, 0, 1 << 31))?;
    let (indices, mut out) = (collect(on, numbers::<u32>(n, 3, 0, n as i64))?, bench.zeros(n)?);
    let (us, ()) = timer.time(|| gather(on, &indices, &items, &mut out))?;
    let out = out.view();
    let expected = move |i| between(2, between(3, i, 0, n as i64) as usize, 0, 1 << 31);
    bench.check_each("the result", n, move |i| i64::from(out[i]) == expected(i))?;
    Ok((us, 12 * n))
}

fn sides(bench: &Bench) -> scramjet::Result<(Array<u32>, Array<u32>)> {
    Ok((bench.ascending(bench.n / 2, 1, 0, 32)?, bench.ascending(bench.n / 2, 2, 0, 32)?))
}

/// Checks that `out` holds the items of `left` and `right` where a stable merge of the keys `a` and `b` puts them.
fn check_merged(bench: &Bench, [a, b, left, right, out]: [Slice<u32>; 5]) -> Result<()> {
    bench.check_each("the merge", a.len(), move |i| {
        out[i + rank(b, |key| key < a[i])] == left[i] && out[i + rank(a, |key| key <= b[i])] == right[i]
    })
}

fn merge_keys(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let ((a, b), mut keys) = (sides(bench)?, bench.zeros(n / 2 * 2)?);
    let (us, ()) = timer.time(|| merge(on, &a, &b, &mut keys))?;
    check_merged(bench, [&a, &b, &a, &b, &keys].map(Array::view))?;
    Ok((us, 8 * n))
}

fn merge_pairs(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let ((a, b), left, right) = (sides(bench)?, collect(on, words(n / 2, 3))?, collect(on, words(n / 2, 4))?);
    let (mut keys, mut values) = (bench.zeros(n / 2 * 2)?, bench.zeros(n / 2 * 2)?);
    let (us, ()) = timer.time(|| merge_by_key(on, &a, &b, &left, &right, &mut keys, &mut values))?;
    check_merged(bench, [&a, &b, &a, &b, &keys].map(Array::view))?;
    check_merged(bench, [&a, &b, &left, &right, &values].map(Array::view))?;
    Ok((us, 16 * n))
}

/// The positions are stored as `u32`, as the baseline's are.
fn lower_bounds(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    // Sizes below the baseline's smallest only try the benchmark out, so their haystack is small too.
    let len = if n < 1 << 12 { n } else { 1 << 24 };
    let hay = bench.ascending::<u32>(len, 1, 1, 256)?;
    let (needles, mut out) = (collect(on, numbers::<u32>(n, 2, 0, 128 * len as i64))?, bench.zeros(n)?);
    let (us, ()) =
        timer.time(|| lower_bound_each(on, &hay, &needles, out.view_mut().map_write(|at: usize| at as u32)))?;
    let [hay, needles, out] = [&hay, &needles, &out].map(Array::view);
    bench.check_each("the position", n, move |i| out[i] as usize == rank(hay, |key| key < needles[i]))?;
    Ok((us, 8 * n + 4 * n.min(len)))
}
