//! Inputs that do not suit the usual way: skewed, falling, few and costly, or in long rows.

use crate::bench::{Bench, Case, running_sum};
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
    ("par_awkward_copy_if_costly", costly_selection),
    ("par_awkward_scan_costly", costly_scan),
    ("par_awkward_bincount_costly", costly_counts),
    ("par_awkward_sort_on_costly", costly_keys),
    ("par_awkward_nth_element", middle),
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

const COSTLY_ITEMS: u64 = 200;

/// A hash so slow that the costly items share as many steps as the other cases have items.
fn slow_hash(bench: &Bench) -> impl Fn(u64) -> u64 + Copy + Send + Sync + use<> {
    let steps = bench.n / COSTLY_ITEMS as usize;
    move |seed| (0..steps).fold(seed, |state, _| splitmix64(state))
}

fn costly_count(bench: &Bench) -> Result<()> {
    let hash = slow_hash(bench);
    let (times, count, expected) = bench.race(
        || count_if(&Par, 0..COSTLY_ITEMS, move |seed| hash(seed) & 1 == 1),
        Some("rayon"),
        || (0..COSTLY_ITEMS).into_par_iter().filter(|&seed| hash(seed) & 1 == 1).count(),
    )?;
    bench.report(count == expected, 0, times)
}

fn costly_selection(bench: &Bench) -> Result<()> {
    let (hash, mut kept) = (slow_hash(bench), [0; COSTLY_ITEMS as usize]);
    let (times, count, expected) = bench.race(
        || copy_if(&Par, 0..COSTLY_ITEMS, &mut kept, move |seed| hash(seed) & 1 == 1),
        Some("rayon"),
        || (0..COSTLY_ITEMS).into_par_iter().filter(|&seed| hash(seed) & 1 == 1).collect::<Vec<_>>(),
    )?;
    bench.report(kept[..count] == expected, 0, times)
}

/// The peer makes the items side by side, and then scans them.
fn costly_scan(bench: &Bench) -> Result<()> {
    let (hash, mut sums) = (slow_hash(bench), [0; COSTLY_ITEMS as usize]);
    let (times, (), expected) = bench.race(
        || {
            inclusive_scan(
                &Par,
                (0..COSTLY_ITEMS).into_range().map(move |seed| hash(seed) as i32),
                &mut sums,
                i32::wrapping_add,
            )
        },
        Some("rayon"),
        || {
            let terms: Vec<_> = (0..COSTLY_ITEMS).into_par_iter().map(|seed| hash(seed) as i32).collect();
            Vec::from_iter(running_sum(terms.into_iter()))
        },
    )?;
    bench.report(sums[..] == expected, 0, times)
}

fn costly_counts(bench: &Bench) -> Result<()> {
    let (hash, mut counts) = (slow_hash(bench), [0; 16]);
    let (times, (), expected) = bench.race(
        || bincount(&Par, (0..COSTLY_ITEMS).into_range().map(move |seed| hash(seed) % 16), &mut counts, 16),
        Some("rayon"),
        || {
            let bins: Vec<_> = (0..COSTLY_ITEMS).into_par_iter().map(|seed| hash(seed) % 16).collect();
            Vec::from_iter((0..16).map(|bin| bins.iter().filter(|&&found| found == bin).count()))
        },
    )?;
    bench.report(counts[..] == expected, 0, times)
}

/// The peer makes each key once.
fn costly_keys(bench: &Bench) -> Result<()> {
    let (hash, seeds) = (slow_hash(bench), || Vec::from_iter(0..COSTLY_ITEMS));
    let (times, sorted, expected) = bench.race(
        || {
            let mut items = seeds();
            sort_on(&Par, &mut items, hash).map(|()| items)
        },
        Some("rayon"),
        || {
            let mut items = seeds();
            items.par_sort_by_cached_key(|&seed| hash(seed));
            items
        },
    )?;
    bench.report(sorted == expected, 0, times)
}

/// Both sides first copy the items.
fn middle(bench: &Bench) -> Result<()> {
    let (items, n) = (bench.items(word), bench.n / 2);
    let (mut ours, mut theirs) = (items.clone(), items.clone());
    let (times, found, expected) = bench.race(
        || {
            ours.copy_from_slice(&items);
            nth_element(&Par, &mut ours, n).map(|()| ours[n])
        },
        Some("std"),
        || {
            theirs.copy_from_slice(&items);
            *theirs.select_nth_unstable(n).1
        },
    )?;
    bench.report(found == expected, 8 * bench.n, times)
}
