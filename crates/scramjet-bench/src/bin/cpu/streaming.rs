//! Algorithms that pass over their input once. `Par` stands beside rayon, and `Seq` beside the plain loop.

use crate::bench::{Bench, Case, running_sum};
use anyhow::Result;
use itertools::{Itertools, izip};
use rayon::prelude::*;
use scramjet::prelude::*;
use scramjet::{Host, op};
use scramjet_bench::input::{between, bits, one_in, unit};

const A: f32 = 2.5;

pub const CASES: &[Case] = &[
    ("par_saxpy_f32", |bench| {
        saxpy(bench, &Par, "rayon", |x, y, out| (x, y, out).into_par_iter().for_each(|(x, y, out)| *out = A * x + y))
    }),
    ("seq_saxpy_f32", |bench| {
        saxpy(bench, &Seq, "loop", |x, y, out| izip!(x, y, out).for_each(|(x, y, out)| *out = A * x + y))
    }),
    ("par_saxpy_in_place_f32", |bench| {
        saxpy_in_place(bench, &Par, "rayon", |x, y| (x, y).into_par_iter().for_each(|(x, y)| *y += A * x))
    }),
    ("seq_saxpy_in_place_f32", |bench| {
        saxpy_in_place(bench, &Seq, "loop", |x, y| izip!(x, y).for_each(|(x, y)| *y += A * x))
    }),
    ("par_reduce_i32", |bench| sum(bench, &Par, "rayon", |x| x.par_iter().sum())),
    ("seq_reduce_i32", |bench| sum(bench, &Seq, "loop", |x| x.iter().sum())),
    ("par_dot_f32", |bench| dot(bench, &Par, "rayon", rayon_dot, 1e-4)),
    ("seq_dot_f32", |bench| dot(bench, &Seq, "loop", |x, y| izip!(x, y).map(|(x, y)| x * y).sum(), 0.0)),
    ("par_find_i32", |bench| last_negative(bench, &Par, "rayon", |x| x.par_iter().position_first(|&x| x < 0))),
    ("seq_find_i32", |bench| last_negative(bench, &Seq, "loop", |x| x.iter().position(|&x| x < 0))),
    ("par_copy_if_i32", |bench| {
        select::<1>(bench, &Par, "rayon", |x, out| out.par_extend(x.par_iter().filter(|&x| x & 1 == 1)))
    }),
    ("seq_copy_if_i32", |bench| {
        select::<1>(bench, &Seq, "loop", |x, out| out.extend(x.iter().filter(|&x| x & 1 == 1)))
    }),
    ("seq_copy_if_rare_i32", |bench| {
        select::<127>(bench, &Seq, "loop", |x, out| out.extend(x.iter().filter(|&x| x & 127 == 127)))
    }),
    ("seq_unique_i32", heads),
    ("par_inclusive_scan_i32", |bench| scan(bench, &Par, None)),
    ("seq_inclusive_scan_i32", |bench| scan(bench, &Seq, Some("loop"))),
    ("par_reduce_by_key_i32_f32", sums_of_runs),
];

fn units(bench: &Bench) -> [Vec<f32>; 2] {
    [1, 2].map(|seed| bench.items(|i| unit(seed, i)))
}

/// Small, so that sums do not overflow.
fn terms(bench: &Bench) -> Vec<i32> {
    bench.items(|i| between(1, i, -1000, 1001) as i32)
}

fn saxpy(
    bench: &Bench,
    on: &impl Policy<Space = Host>,
    peer: &'static str,
    theirs: fn(&[f32], &[f32], &mut [f32]),
) -> Result<()> {
    let ([x, y], mut out, mut expected) = (units(bench), bench.items(|_| 0.0), bench.items(|_| 0.0));
    let (times, (), ()) = bench.race(
        || transform(on, zip((&x, &y)), &mut out, |(x, y)| A * x + y),
        Some(peer),
        || theirs(&x, &y, &mut expected),
    )?;
    bench.report(out == expected, 12 * bench.n, times)
}

fn saxpy_in_place(
    bench: &Bench,
    on: &impl Policy<Space = Host>,
    peer: &'static str,
    theirs: fn(&[f32], &mut [f32]),
) -> Result<()> {
    let [x, mut y] = units(bench);
    let mut expected = bench.items(|i| y[i]);
    let (times, (), ()) = bench.race(
        || transform_in_place_with(on, &x, &mut y, |x, y| A * x + y),
        Some(peer),
        || theirs(&x, &mut expected),
    )?;
    bench.report(y == expected, 12 * bench.n, times)
}

fn sum(bench: &Bench, on: &impl Policy<Space = Host>, peer: &'static str, theirs: fn(&[i32]) -> i32) -> Result<()> {
    let x = terms(bench);
    let (times, sum, expected) = bench.race(|| reduce(on, &x, 0, op::plus), Some(peer), || theirs(&x))?;
    bench.report(sum == expected, 4 * bench.n, times)
}

fn rayon_dot(x: &[f32], y: &[f32]) -> f32 {
    (x, y).into_par_iter().map(|(x, y)| x * y).sum()
}

/// A tolerance of 0 asks for the peer's own result. Any other is measured from the exact one.
fn dot(
    bench: &Bench,
    on: &impl Policy<Space = Host>,
    peer: &'static str,
    theirs: fn(&[f32], &[f32]) -> f32,
    tolerance: f64,
) -> Result<()> {
    let [x, y] = units(bench);
    let (times, dot, expected) =
        bench.race(|| reduce(on, zip((&x, &y)).map(|(x, y)| x * y), 0.0, op::plus), Some(peer), || theirs(&x, &y))?;
    let exact: f64 = izip!(x, y).map(|(x, y)| f64::from(x) * f64::from(y)).sum();
    let right = dot == expected || (f64::from(dot) / exact - 1.0).abs() < tolerance;
    bench.report(right, 8 * bench.n, times)
}

fn last_negative(
    bench: &Bench,
    on: &impl Policy<Space = Host>,
    peer: &'static str,
    theirs: fn(&[i32]) -> Option<usize>,
) -> Result<()> {
    let x = bench.items(|i| if i == bench.n - 1 { -1 } else { between(1, i, 0, 1 << 30) as i32 });
    let (times, found, expected) = bench.race(|| find_if(on, &x, |x| x < 0), Some(peer), || theirs(&x))?;
    bench.report(found == expected, 4 * bench.n, times)
}

/// Keeps the items that have all bits of `MASK`.
fn select<const MASK: i32>(
    bench: &Bench,
    on: &impl Policy<Space = Host>,
    peer: &'static str,
    theirs: fn(&[i32], &mut Vec<i32>),
) -> Result<()> {
    let (x, mut out) = (bench.items(|i| bits(1, i) as i32), bench.items(|_| 0));
    let (times, count, expected) =
        bench.race_refill(|| copy_if(on, &x, &mut out, |x| x & MASK == MASK), Some(peer), |out| theirs(&x, out))?;
    bench.report(out[..count] == expected, 4 * (bench.n + count), times)
}

fn heads(bench: &Bench) -> Result<()> {
    let (x, mut out) = (running_sum((0..bench.n).map(|i| one_in(4, i, 4))).collect_vec(), bench.items(|_| 0));
    let (times, count, expected) = bench.race_refill(
        || unique_copy(&Seq, &x, &mut out),
        Some("itertools"),
        |out: &mut Vec<i32>| out.extend(x.iter().dedup()),
    )?;
    bench.report(out[..count] == expected, 4 * (bench.n + count), times)
}

fn scan(bench: &Bench, on: &impl Policy<Space = Host>, peer: Option<&'static str>) -> Result<()> {
    let (x, mut out, mut expected) = (terms(bench), bench.items(|_| 0), bench.items(|_| 0));
    let model = || {
        let mut sum = 0;
        for (x, out) in izip!(&x, &mut expected) {
            sum += x;
            *out = sum;
        }
    };
    let (times, (), ()) = bench.race(|| inclusive_scan(on, &x, &mut out, op::plus), peer, model)?;
    bench.report(out == expected, 8 * bench.n, times)
}

fn sums_of_runs(bench: &Bench) -> Result<()> {
    let (keys, values) =
        (running_sum((0..bench.n).map(|i| one_in(5, i, 16))).collect_vec(), bench.items(|i| unit(6, i)));
    let (mut heads, mut sums) = (bench.items(|_| 0), bench.items(|_| 0.0));
    let rows = || izip!(keys.iter().copied(), values.iter().copied());
    let model = || rows().coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) }).collect_vec();
    let ours = || reduce_by_key(&Par, &keys, &values, &mut heads, &mut sums, op::plus);
    let (times, count, expected) = bench.race(ours, None, model)?;
    let agrees = |(head, sum, run): (i32, f32, (i32, f32))| head == run.0 && (sum / run.1 - 1.0).abs() < 1e-4;
    bench.report(count == expected.len() && izip!(heads, sums, expected).all(agrees), 8 * (bench.n + count), times)
}
