//! Sorts, beside rayon's.

use crate::bench::{Bench, Case};
use anyhow::Result;
use rayon::slice::ParallelSliceMut;
use scramjet::prelude::*;
use scramjet_bench::input::{bits, unit};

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

/// Times a sort of copies of `input`, and gives the last.
fn time<D: Clone>(bench: &Bench, input: &D, sort: impl Fn(&mut D) -> scramjet::Result<()>) -> Result<(f64, D)> {
    let restore = |data: &mut D| {
        data.clone_from(input);
        Ok(())
    };
    let mut data = input.clone();
    Ok((bench.timer.time_restored(&mut data, restore, sort)?.0, data))
}

fn time_peer<T: Clone>(bench: &Bench, input: Vec<T>, sort: fn(&mut [T])) -> Result<(f64, Vec<T>)> {
    time(bench, &input, |data| {
        sort(data);
        Ok(())
    })
}

fn keys<T: Copy + Send + PartialEq>(
    bench: &Bench,
    key: fn(usize) -> T,
    ours: fn(&mut [T]) -> scramjet::Result<()>,
    theirs: fn(&mut [T]),
) -> Result<()> {
    let input = bench.items(key);
    let (us, sorted) = time(bench, &input, |keys| ours(keys))?;
    let (peer_us, expected) = time_peer(bench, input, theirs)?;
    bench.report(sorted == expected, 2 * size_of::<T>() * bench.n, us, Some(("rayon", peer_us)))
}

/// Ours sorts two columns, and rayon one column of pairs.
fn pairs(bench: &Bench) -> Result<()> {
    let columns = [1, 2].map(|seed| bench.items(|i| bits(seed, i) as u32));
    let (us, [keys, values]) = time(bench, &columns, |[keys, values]| sort_by_key(&Par, keys, values))?;
    let rows = bench.items(|i| (columns[0][i], columns[1][i]));
    let (peer_us, expected) = time_peer(bench, rows, |rows| rows.par_sort_by_key(|row| row.0))?;
    bench.report(keys.into_iter().zip(values).eq(expected), 16 * bench.n, us, Some(("rayon", peer_us)))
}
