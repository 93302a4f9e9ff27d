//! Closures that index a view, and so can panic. They show what the checks for a panic cost, and have no twin in C++.
//!
//! The table is small enough to stay in cache, so that the lookups hide as little as they can.

use crate::bench::{Array, Bench, Case, LARGE, LARGE_FOR_SLOW, Outcome, words};
use anyhow::ensure;
use scramjet::prelude::*;
use scramjet::{Plain, Result, op};

pub const CASES: &[Case] = &[
    Case { name: "transform_indexed", large: LARGE, run: copies },
    Case { name: "reduce_indexed", large: LARGE, run: sum },
    Case { name: "inclusive_scan_indexed", large: LARGE, run: running_sums },
    Case { name: "copy_if_indexed", large: LARGE, run: odd },
    Case { name: "reduce_by_key_indexed", large: LARGE, run: lengths_of_runs },
    Case { name: "merge_indexed", large: LARGE_FOR_SLOW, run: merged },
    Case { name: "sort_on_indexed", large: LARGE_FOR_SLOW, run: sorted_on },
    Case { name: "stable_sort_cmp_indexed", large: LARGE_FOR_SLOW, run: sorted_by },
];

/// Random words, and the table of the numbers below 32.
fn inputs(bench: &Bench) -> Result<(Array<u32>, Array<u32>)> {
    Ok((collect(bench.on, words(bench.n, 1))?, collect(bench.on, 0..32)?))
}

/// The same word, with its low bits from the table.
fn through(table: &Array<u32>) -> impl Fn(u32) -> u32 + Plain {
    let table = table.view();
    move |x| x & !31 | table[x as usize & 31]
}

fn copies(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let ((a, table), mut x) = (inputs(bench)?, bench.zeros(n)?);
    let (us, ()) = timer.time(|| transform(on, &a, &mut x, through(&table)))?;
    let (a, x) = (a.view(), x.view());
    bench.check_each("the copy", n, move |i| x[i] == a[i]).map(|()| (us, 8 * n))
}

fn sum(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (a, table) = inputs(bench)?;
    let (us, sum) = timer.time(|| reduce(on, a.view().map(through(&table)), 0, u32::wrapping_add))?;
    ensure!(sum == reduce(on, &a, 0, u32::wrapping_add)?, "the sum is wrong");
    Ok((us, 4 * n))
}

fn running_sums(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let ((a, table), mut x) = (inputs(bench)?, bench.zeros(n)?);
    let (us, ()) = timer.time(|| inclusive_scan(on, a.view().map(through(&table)), &mut x, u32::wrapping_add))?;
    let (a, x) = (a.view(), x.view());
    let before = move |i: usize| if i == 0 { 0 } else { x[i - 1] };
    bench.check_each("the scan", n, move |i| x[i] == a[i].wrapping_add(before(i))).map(|()| (us, 8 * n))
}

fn odd(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let ((a, table), mut x) = (inputs(bench)?, bench.zeros(n)?);
    let look_up = through(&table);
    let (us, count) = timer.time(|| copy_if(on, &a, &mut x, move |a| look_up(a) & 1 == 1))?;
    let (a, x) = (a.view(), x.view());
    bench.check_selection(n, count, move |i| a[i] & 1 == 1, move |i, at| x[at] == a[i])?;
    Ok((us, 4 * n + 4 * count))
}

fn lengths_of_runs(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (keys, ones, table) = (bench.runs(5, 16)?, Vector::filled(on, n, 1)?, collect(on, 0..32)?);
    let (mut x, mut sums, values) = (bench.zeros(n)?, bench.zeros(n)?, ones.view().map(through(&table)));
    let (us, count) = timer.time(|| reduce_by_key(on, &keys, values, &mut x, &mut sums, op::plus))?;
    let (keys, x, sums) = (keys.view(), x.view(), sums.view());
    let length_from = move |i: usize| (i..n).take_while(|&j| keys[j] == keys[i]).count() as u32;
    let is_head = move |i: usize| i == 0 || keys[i - 1] != keys[i];
    bench.check_selection(n, count, is_head, move |i, at| (x[at], sums[at]) == (keys[i], length_from(i)))?;
    Ok((us, 8 * n + 8 * count))
}

fn merged(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let ((mut a, table), mut x) = (inputs(bench)?, bench.zeros(n)?);
    sort(on, a.slice_mut(..n / 2))?;
    sort(on, a.slice_mut(n / 2..))?;
    let (left, right, look_up) = (a.slice(..n / 2), a.slice(n / 2..), through(&table));
    let (us, ()) = timer.time(|| merge_by(on, left, right, &mut x, move |a, b| look_up(a) < look_up(b)))?;
    check_order(bench, &x).map(|()| (us, 8 * n))
}

fn sorted_on(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let ((a, table), mut x) = (inputs(bench)?, bench.zeros(n)?);
    let (us, ()) = timer.time_restored(&mut x, |x| copy(on, &a, x), |x| sort_on(on, x, through(&table)))?;
    check_order(bench, &x).map(|()| (us, 8 * n))
}

fn sorted_by(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let ((a, table), mut x) = (inputs(bench)?, bench.zeros(n)?);
    let look_up = through(&table);
    let less = move |a, b| look_up(a) < look_up(b);
    let (us, ()) = timer.time_restored(&mut x, |x| copy(on, &a, x), |x| sort_by(on, x, less))?;
    check_order(bench, &x).map(|()| (us, 8 * n))
}

fn check_order(bench: &Bench, sorted: &Array<u32>) -> anyhow::Result<()> {
    let sorted = sorted.view();
    bench.check_sorted(words::<u32>(bench.n, 1).map(u64::from), move |i| sorted[i].into())
}
