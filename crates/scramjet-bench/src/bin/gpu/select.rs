//! Compaction.

use crate::bench::{Array, Bench, Case, LARGE, Outcome, words};
use scramjet::op;
use scramjet::prelude::*;

pub const CASES: &[Case] = &[
    Case { name: "copy_if_i32", large: LARGE, run: odd },
    Case { name: "copy_if_zip3_i32", large: LARGE, run: first_odd },
    Case { name: "unique_by_key_i32_i32", large: LARGE, run: unique_pairs },
    Case { name: "stable_partition_copy_i32", large: LARGE, run: odd_and_even },
    Case { name: "reduce_by_key_i32_f32", large: LARGE, run: sums_of_runs },
];

fn column(bench: &Bench, seed: u64) -> scramjet::Result<Array<i32>> {
    collect(bench.on, words(bench.n, seed))
}

fn odd(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (a, mut x) = (column(bench, 1)?, bench.zeros(n)?);
    let (us, count) = timer.time(|| copy_if(on, &a, &mut x, |a| a & 1 == 1))?;
    let (a, x) = (a.view(), x.view());
    bench.check_selection(n, count, move |i| a[i] & 1 == 1, move |i, at| x[at] == a[i])?;
    Ok((us, 4 * n + 4 * count))
}

fn first_odd(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (a, b, c) = (column(bench, 1)?, column(bench, 2)?, column(bench, 3)?);
    let (mut x, mut y, mut z) = (bench.zeros(n)?, bench.zeros(n)?, bench.zeros(n)?);
    let (us, count) =
        timer.time(|| copy_if(on, zip((&a, &b, &c)), zip((&mut x, &mut y, &mut z)), |row| row.0 & 1 == 1))?;
    let [a, b, c, x, y, z] = [&a, &b, &c, &x, &y, &z].map(Array::view);
    bench.check_selection(
        n,
        count,
        move |i| a[i] & 1 == 1,
        move |i, at| (x[at], y[at], z[at]) == (a[i], b[i], c[i]),
    )?;
    Ok((us, 12 * n + 12 * count))
}

/// Out of place, as CUB's is.
fn unique_pairs(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (keys, values, mut x, mut y) = (bench.runs(4, 4)?, column(bench, 2)?, bench.zeros(n)?, bench.zeros(n)?);
    let (us, count) = timer.time(|| unique_by_key_copy(on, &keys, &values, &mut x, &mut y))?;
    let [keys, values, x, y] = [&keys, &values, &x, &y].map(Array::view);
    let is_head = move |i: usize| i == 0 || keys[i - 1] != keys[i];
    bench.check_selection(n, count, is_head, move |i, at| (x[at], y[at]) == (keys[i], values[i]))?;
    Ok((us, 8 * n + 8 * count))
}

fn odd_and_even(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (a, mut x, mut y) = (column(bench, 1)?, bench.zeros(n)?, bench.zeros(n)?);
    let (us, (odd, even)) = timer.time(|| partition_copy(on, &a, &mut x, &mut y, |a| a & 1 == 1))?;
    let a = a.view();
    for (parity, count, out) in [(1, odd, x.view()), (0, even, y.view())] {
        bench.check_selection(n, count, move |i| a[i] & 1 == parity, move |i, at| out[at] == a[i])?;
    }
    Ok((us, 8 * n))
}

fn sums_of_runs(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (keys, values, mut x, mut sums) = (bench.runs(5, 16)?, bench.units(6)?, bench.zeros(n)?, bench.zeros(n)?);
    let (us, count) = timer.time(|| reduce_by_key(on, &keys, &values, &mut x, &mut sums, op::plus))?;
    let (keys, values, x, sums) = (keys.view(), values.view(), x.view(), sums.view());
    let sum_from = move |i: usize| (i..n).take_while(|&j| keys[j] == keys[i]).map(|j| values[j]).sum::<f32>();
    let is_head = move |i: usize| i == 0 || keys[i - 1] != keys[i];
    bench.check_selection(n, count, is_head, move |i, at| {
        x[at] == keys[i] && (sums[at] / sum_from(i) - 1.0).abs() < 1e-4
    })?;
    Ok((us, 8 * n + 8 * count))
}
