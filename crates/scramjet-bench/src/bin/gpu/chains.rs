//! Sums by key at several numbers of groups, and the folds of short rows.

use crate::bench::{Array, Bench, Case, LARGE_FOR_SLOW, Outcome, numbers};
use anyhow::ensure;
use scramjet::prelude::*;
use scramjet_bench::input::{between, bits};

pub const CASES: &[Case] = &[
    Case { name: "grouped_sum_1", large: LARGE_FOR_SLOW, run: |bench| sums(bench, 1) },
    Case { name: "grouped_sum_32", large: LARGE_FOR_SLOW, run: |bench| sums(bench, 32) },
    Case { name: "grouped_sum_1000", large: LARGE_FOR_SLOW, run: |bench| sums(bench, 1000) },
    Case { name: "grouped_sum_2^12", large: LARGE_FOR_SLOW, run: |bench| sums(bench, 1 << 12) },
    Case { name: "grouped_sum_2^16", large: LARGE_FOR_SLOW, run: |bench| sums(bench, 1 << 16) },
    Case { name: "grouped_sum_2^20", large: LARGE_FOR_SLOW, run: |bench| sums(bench, 1 << 20) },
    Case { name: "grouped_sum_2^23", large: LARGE_FOR_SLOW, run: |bench| sums(bench, 1 << 23) },
    Case { name: "grouped_sum_2^26", large: LARGE_FOR_SLOW, run: |bench| sums(bench, 1 << 26) },
    Case { name: "reduce_rows_of_8", large: LARGE_FOR_SLOW, run: rows },
];

/// Each row draws its key from `groups` random words.
fn sums(bench @ &Bench { on, n, timer }: &Bench, groups: i64) -> Outcome {
    let keys = collect(on, tabulated(n, move |i| bits(2, between(1, i, 0, groups) as usize) as u32))?;
    let values = collect(on, numbers::<u32>(n, 3, 0, 32))?;
    let sums = || on.iter(zip((&keys, &values))).grouped().sum();
    let (us, count) = timer.time(|| sums().map(|(keys, _)| keys.len()))?;

    let found = sums()?;
    let (mut keys, mut values) = (keys.try_clone()?, values.try_clone()?);
    let mut wanted: (Array<u32>, Array<u32>) = (bench.zeros(count)?, bench.zeros(count)?);
    sort_by_key(on, &mut keys, &mut values)?;
    ensure!(reduce_by_key(on, &keys, &values, &mut wanted.0, &mut wanted.1, op::plus)? == count, "groups are missing");
    ensure!(equal(on, zip((&found.0, &found.1)), zip((&wanted.0, &wanted.1)))?, "the sums are wrong");
    Ok((us, 8 * (n + count)))
}

fn rows(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (items, mut sums) = (collect(on, numbers::<u32>(n / 8 * 8, 3, 0, 32))?, bench.zeros(n / 8)?);
    let (us, ()) = timer.time(|| segmented_reduce(on, &items, scramjet::chunks(8), &mut sums, 0, op::plus))?;
    let (items, sums) = (items.view(), sums.view());
    bench.check_each("the sum", n / 8, move |row| sums[row] == items[8 * row..][..8].iter().sum())?;
    Ok((us, 4 * (n + n / 8)))
}
