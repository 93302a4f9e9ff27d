//! Chains. `Par` stands beside rayon's, and `Seq` beside those of `std` and itertools.

use crate::bench::{Bench, Case};
use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use scramjet::Host;
use scramjet::prelude::*;
use scramjet_bench::input::{between, bits, unit};
use std::collections::HashMap;

pub const CASES: &[Case] = &[
    ("par_chain_filter_sum", |bench| {
        filter_sum(bench, &Par, "rayon", |a, b| {
            (a, b).into_par_iter().filter(|row| passes(*row.0)).map(|row| u64::from(*row.1)).sum()
        })
    }),
    ("seq_chain_filter_sum", |bench| {
        filter_sum(bench, &Seq, "std", |a, b| {
            a.iter().zip(b).filter(|row| passes(*row.0)).map(|row| u64::from(*row.1)).sum()
        })
    }),
    ("par_chain_float_sum", |bench| float_sum(bench, &Par, "rayon", |x| x.par_iter().map(|x| x * x).sum())),
    ("seq_chain_float_sum", |bench| float_sum(bench, &Seq, "std", |x| x.iter().map(|x| x * x).sum())),
    ("par_chain_filter_collect", |bench| {
        filter_collect(bench, &Par, "rayon", |x| x.par_iter().filter(|&&x| passes(x)).map(|x| x / 2).collect())
    }),
    ("seq_chain_filter_collect", |bench| {
        filter_collect(bench, &Seq, "std", |x| x.iter().filter(|&&x| passes(x)).map(|x| x / 2).collect())
    }),
    ("par_chain_filter_max", |bench| {
        filter_max(bench, &Par, "rayon", |x| x.par_iter().copied().filter(|&x| passes(x)).max())
    }),
    ("seq_chain_filter_max", |bench| {
        filter_max(bench, &Seq, "std", |x| x.iter().copied().filter(|&x| passes(x)).max())
    }),
    ("par_chain_fold", |bench| {
        tally(bench, &Par, "rayon", |x| x.par_iter().copied().fold(|| NONE, count).reduce(|| NONE, merge))
    }),
    ("seq_chain_fold", |bench| tally(bench, &Seq, "std", |x| x.iter().copied().fold(NONE, count))),
    ("par_chain_flat_map", |bench| {
        flat_sum(bench, &Par, "rayon", |spans, x| {
            spans.par_iter().flat_map_iter(|&(start, end)| &x[start..end]).map(|&x| u64::from(x)).sum()
        })
    }),
    ("seq_chain_flat_map", |bench| {
        flat_sum(bench, &Seq, "std", |spans, x| {
            spans.iter().flat_map(|&(start, end)| &x[start..end]).map(|&x| u64::from(x)).sum()
        })
    }),
    ("par_chain_grouped_1000", |bench| grouped(bench, &Par, 1000, "rayon", rayon_sums)),
    ("seq_chain_grouped_1000", |bench| grouped(bench, &Seq, 1000, "itertools", itertools_sums)),
    ("par_chain_grouped_1m", |bench| grouped(bench, &Par, 1 << 20, "rayon", rayon_sums)),
    ("seq_chain_grouped_1m", |bench| grouped(bench, &Seq, 1 << 20, "itertools", itertools_sums)),
    ("par_chain_join", |bench| {
        join(bench, &Par, "rayon", |left, right| {
            let table: HashMap<u32, u32> = right.par_iter().copied().collect();
            left.par_iter().filter_map(|&(key, id)| Some((key, id, *table.get(&key)?))).collect()
        })
    }),
    ("seq_chain_join", |bench| {
        join(bench, &Seq, "std", |left, right| {
            let table: HashMap<u32, u32> = right.iter().copied().collect();
            left.iter().filter_map(|&(key, id)| Some((key, id, *table.get(&key)?))).collect()
        })
    }),
];

type Peer = &'static str;
type Pair = (u32, u32);
type Joined = Vec<(u32, u32, u32)>;
type Span = (usize, usize);
type Counts = [u32; 64];

const NONE: Counts = [0; 64];

fn words(bench: &Bench, seed: u64) -> Vec<u32> {
    bench.items(|i| bits(seed, i) as u32)
}

fn passes(word: u32) -> bool {
    word & 4 == 0
}

fn count(mut counts: Counts, word: u32) -> Counts {
    counts[word as usize % 64] += 1;
    counts
}

fn merge(a: Counts, b: Counts) -> Counts {
    std::array::from_fn(|k| a[k] + b[k])
}

fn filter_sum(
    bench: &Bench,
    on: &impl Policy<Space = Host>,
    peer: Peer,
    theirs: fn(&[u32], &[u32]) -> u64,
) -> Result<()> {
    let (a, b) = (words(bench, 1), words(bench, 2));
    let ours = || on.iter(&a).zip(&b).filter(|row| passes(row.0)).map(|row| u64::from(row.1)).sum();
    let (times, found, expected) = bench.race(ours, Some(peer), || theirs(&a, &b))?;
    bench.report(found == expected, 8 * bench.n, times)
}

fn float_sum(bench: &Bench, on: &impl Policy<Space = Host>, peer: Peer, theirs: fn(&[f32]) -> f32) -> Result<()> {
    let x = bench.items(|i| unit(1, i));
    let (times, found, _) = bench.race(|| on.iter(&x).map(|x| x * x).sum(), Some(peer), || theirs(&x))?;
    let exact: f64 = x.iter().map(|&x| f64::from(x * x)).sum();
    bench.report((f64::from(found) / exact - 1.0).abs() < 1e-6, 4 * bench.n, times)
}

fn filter_collect(
    bench: &Bench,
    on: &impl Policy<Space = Host>,
    peer: Peer,
    theirs: fn(&[u32]) -> Vec<u32>,
) -> Result<()> {
    let x = words(bench, 1);
    let (times, found, expected) =
        bench.race(|| on.iter(&x).filter(passes).map(|x| x / 2).collect(), Some(peer), || theirs(&x))?;
    bench.report(found.to_vec()? == expected, 4 * (bench.n + expected.len()), times)
}

fn filter_max(
    bench: &Bench,
    on: &impl Policy<Space = Host>,
    peer: Peer,
    theirs: fn(&[u32]) -> Option<u32>,
) -> Result<()> {
    let x = words(bench, 1);
    let (times, found, expected) = bench.race(|| on.iter(&x).filter(passes).max(), Some(peer), || theirs(&x))?;
    bench.report(found == expected, 4 * bench.n, times)
}

fn tally(bench: &Bench, on: &impl Policy<Space = Host>, peer: Peer, theirs: fn(&[u32]) -> Counts) -> Result<()> {
    let x = words(bench, 1);
    let (times, found, expected) = bench.race(
        || on.iter(&x).fold_in_place(NONE, |counts, word| counts[word as usize % 64] += 1, merge),
        Some(peer),
        || theirs(&x),
    )?;
    bench.report(found == expected, 4 * bench.n, times)
}

/// Stretches of 16 items on average, from anywhere in an array.
fn flat_sum(
    bench: &Bench,
    on: &impl Policy<Space = Host>,
    peer: Peer,
    theirs: fn(&[Span], &[u32]) -> u64,
) -> Result<()> {
    let (x, n) = (&words(bench, 1)[..], bench.n);
    let starts = (0..n / 16).map(|i| (between(2, i, 0, n as i64) as usize, between(3, i, 0, 33) as usize));
    let spans = starts.map(|(start, len)| (start, n.min(start + len))).collect_vec();
    let ours = || on.iter(&spans).flat_map(|(start, end)| &x[start..end]).map(u64::from).sum();
    let (times, found, expected) = bench.race(ours, Some(peer), || theirs(&spans, x))?;
    bench.report(found == expected, 5 * n, times)
}

fn itertools_sums(pairs: &[Pair]) -> HashMap<u32, u64> {
    pairs.iter().map(|&(key, value)| (key, u64::from(value))).into_grouping_map().sum()
}

fn rayon_sums(pairs: &[Pair]) -> HashMap<u32, u64> {
    let parts = pairs.par_chunks(pairs.len().div_ceil(rayon::current_num_threads())).map(itertools_sums);
    parts
        .reduce_with(|mut all, part| {
            part.into_iter().for_each(|(key, sum)| *all.entry(key).or_default() += sum);
            all
        })
        .unwrap_or_default()
}

fn grouped(
    bench: &Bench,
    on: &impl Policy<Space = Host>,
    groups: i64,
    peer: Peer,
    theirs: fn(&[Pair]) -> HashMap<u32, u64>,
) -> Result<()> {
    let pairs = bench.items(|i| (bits(1, between(2, i, 0, groups) as usize) as u32, bits(3, i) as u32));
    let ours = || on.iter(&pairs).map(|(key, value)| (key, u64::from(value))).grouped().sum();
    let (times, (keys, sums), expected) = bench.race(ours, Some(peer), || theirs(&pairs))?;
    bench.report(to_vec(on, zip((&keys, &sums)))? == expected.into_iter().sorted().collect_vec(), 8 * bench.n, times)
}

/// The right side has a quarter as many rows, with distinct keys. Half of the left rows have a match.
fn join(
    bench: &Bench,
    on: &impl Policy<Space = Host>,
    peer: Peer,
    theirs: fn(&[Pair], &[Pair]) -> Joined,
) -> Result<()> {
    let key = |id: usize| (id as u32).wrapping_mul(0x9e37_79b1);
    let left = bench.items(|i| (key(between(1, i, 0, bench.n as i64 / 2) as usize), i as u32));
    let right = (0..bench.n / 4).map(|i| (key(i), i as u32)).collect_vec();
    let (times, found, expected) =
        bench.race(|| on.iter(&left).join(&right).collect(), Some(peer), || theirs(&left, &right))?;
    bench.report(found.to_vec()? == expected, 10 * bench.n + 12 * expected.len(), times)
}
