//! Inputs that do not suit the usual way: skewed, falling, few and costly, or in long rows.

use crate::bench::{Bench, Case};
use crate::sorts::keys;
use anyhow::Result;
use rayon::prelude::*;
use scramjet::chunks;
use scramjet::prelude::*;
use scramjet_bench::input::{between, bits, splitmix64};
use std::cmp::Reverse;

pub const CASES: &[Case] = &[
    ("par_awkward_sort_falling_u64", |bench| keys(bench, |i| !(i as u64), |v| sort(&Par, v), <[_]>::par_sort)),
    ("par_awkward_sort_by_greater_u32", |bench| {
        keys(bench, word, |v| sort_by(&Par, v, op::greater), |v| v.par_sort_by_key(|&x| Reverse(x)))
    }),
    ("par_awkward_sort_rows_1000", |bench| keys(bench, word, rows::<1000>, rows_by_rayon::<1000>)),
    ("par_awkward_sort_rows_2^21", |bench| keys(bench, word, rows::<{ 1 << 21 }>, rows_by_rayon::<{ 1 << 21 }>)),
    ("seq_awkward_top_50_of_rows", top_of_rows),
    ("par_awkward_bincount_skewed", skewed_counts),
    ("par_awkward_count_if_costly", costly_count),
];

fn word(i: usize) -> u32 {
    bits(1, i) as u32
}

fn rows<const LEN: usize>(items: &mut [u32]) -> scramjet::Result<()> {
    segmented_sort(&Par, items, chunks(LEN))
}

fn rows_by_rayon<const LEN: usize>(items: &mut [u32]) {
    items.par_chunks_mut(LEN).for_each(<[_]>::par_sort_unstable);
}

/// The peer selects in a copy of each row.
fn top_of_rows(bench: &Bench) -> Result<()> {
    const LEN: usize = 50_000;
    let (items, mut best, mut copy) = (bench.items(word), vec![0; bench.n.div_ceil(LEN) * 50], Vec::new());
    let mut expected = best.clone();
    let (times, (), ()) = bench.race(
        || segmented_top_k(&Seq, &items, chunks(LEN), &mut best, 50),
        Some("std"),
        || {
            for (row, slots) in items.chunks(LEN).zip(expected.chunks_mut(50)) {
                let k = row.len().min(50);
                row.clone_into(&mut copy);
                copy.select_nth_unstable_by_key(k - 1, |&x| Reverse(x));
                slots[..k].copy_from_slice(&copy[..k]);
                slots[..k].sort_unstable_by_key(|&x| Reverse(x));
            }
        },
    )?;
    bench.report(best == expected, 4 * bench.n, times)
}

/// Nine items in ten are 0. The peer is `Seq`.
fn skewed_counts(bench: &Bench) -> Result<()> {
    const BINS: usize = 150_000;
    let items = bench.items(|i| if between(1, i, 0, 10) > 0 { 0 } else { between(2, i, 0, BINS as i64) as u32 });
    let (mut counts, mut expected) = (vec![0; BINS], vec![0; BINS]);
    let (times, (), outcome) = bench.race(
        || bincount(&Par, &items, &mut counts, BINS),
        Some("seq"),
        || bincount(&Seq, &items, &mut expected, BINS),
    )?;
    outcome?;
    bench.report(counts == expected, 4 * bench.n, times)
}

/// 200 items share as many steps as the other cases have items.
fn costly_count(bench: &Bench) -> Result<()> {
    let steps = bench.n / 200;
    let is_odd = move |seed: u64| (0..steps).fold(seed, |state, _| splitmix64(state)) & 1 == 1;
    let (times, count, expected) = bench.race(
        || count_if(&Par, 0..200, is_odd),
        Some("rayon"),
        || (0..200u64).into_par_iter().filter(|&seed| is_odd(seed)).count(),
    )?;
    bench.report(count == expected, 0, times)
}
