//! Sorts, beside rayon's.

use crate::bench::{Bench, Case};
use anyhow::Result;
use rayon::slice::ParallelSliceMut;
use scramjet::prelude::*;
use scramjet_bench::input::{bits, unit};
use std::time::Instant;

pub const CASES: &[Case] = &[
    ("par_sort_u32", |bench| keys(bench, |i| bits(1, i) as u32, |v| sort(&Par, v), <[_]>::par_sort_unstable)),
    ("par_sort_u64", |bench| keys(bench, |i| bits(1, i), |v| sort(&Par, v), <[_]>::par_sort_unstable)),
    ("par_sort_f32", |bench| {
        keys(bench, |i| unit(1, i), |v| sort(&Par, v), |v| v.par_sort_unstable_by(f32::total_cmp))
    }),
    ("par_sort_by_key_u32_u32", pairs),
    ("par_sort_cmp_u32", |bench| {
        keys(bench, |i| bits(1, i) as u32, |v| sort_by(&Par, v, |a, b| a < b), |v| v.par_sort_by(u32::cmp))
    }),
];

/// `data` as a copy of `input`, which is not timed.
fn restored<'d, T: Copy>(data: &'d mut [T], input: &[T], start: &mut Instant) -> &'d mut [T] {
    data.copy_from_slice(input);
    *start = Instant::now();
    data
}

pub fn keys<T: Copy + Send + PartialEq>(
    bench: &Bench,
    key: fn(usize) -> T,
    ours: fn(&mut [T]) -> scramjet::Result<()>,
    theirs: fn(&mut [T]),
) -> Result<()> {
    let [input, mut sorted, mut expected] = [(); 3].map(|()| bench.items(key));
    let (times, (), ()) = bench.race_restarting(
        |start| ours(restored(&mut sorted, &input, start)),
        Some("rayon"),
        |start| theirs(restored(&mut expected, &input, start)),
    )?;
    bench.report(sorted == expected, 2 * size_of::<T>() * bench.n, times)
}

/// Ours sorts two columns, and rayon one column of pairs.
fn pairs(bench: &Bench) -> Result<()> {
    let [all_keys, all_values, mut keys, mut values] = [1, 2, 1, 2].map(|seed| bench.items(|i| bits(seed, i) as u32));
    let [rows, mut expected] = [(); 2].map(|()| bench.items(|i| (keys[i], values[i])));
    let (times, (), ()) = bench.race_restarting(
        |start| sort_by_key(&Par, restored(&mut keys, &all_keys, start), restored(&mut values, &all_values, start)),
        Some("rayon"),
        |start| restored(&mut expected, &rows, start).par_sort_by_key(|row| row.0),
    )?;
    bench.report(keys.into_iter().zip(values).eq(expected), 16 * bench.n, times)
}
