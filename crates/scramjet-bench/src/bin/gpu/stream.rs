//! Transform, reductions, scans and histogram.

use crate::bench::{Array, Bench, Case, LARGE, Outcome, numbers};
use anyhow::ensure;
use rayon::prelude::*;
use scramjet::op;
use scramjet::prelude::*;
use scramjet_bench::input::{between, unit};

pub const CASES: &[Case] = &[
    Case { name: "saxpy_f32", large: LARGE, run: saxpy },
    Case { name: "dot_f32", large: LARGE, run: dot },
    Case { name: "reduce_i32", large: LARGE, run: sum },
    Case { name: "inclusive_scan_i32", large: LARGE, run: scan },
    Case { name: "inclusive_scan_by_key_i32_i32", large: LARGE, run: scan_by_key },
    Case { name: "min_element_f32", large: LARGE, run: least },
    Case { name: "histogram_even_256_f32", large: LARGE, run: histogram },
];

/// Small, so that sums do not overflow.
fn terms(bench: &Bench) -> scramjet::Result<Array<i32>> {
    collect(bench.on, numbers(bench.n, 1, -1000, 1001))
}

fn saxpy(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (a, x, y, mut out) = (2.5, bench.units(1)?, bench.units(2)?, bench.zeros(n)?);
    let (us, ()) = timer.time(|| transform(on, zip((&x, &y)), &mut out, move |(x, y)| a * x + y))?;
    let out = out.view();
    bench.check_each("the result", n, move |i| out[i] == a * unit(1, i) + unit(2, i))?;
    Ok((us, 12 * n))
}

fn dot(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (x, y) = (bench.units(1)?, bench.units(2)?);
    let (us, dot) = timer.time(|| reduce(on, zip((&x, &y)).map(|(x, y)| x * y), 0.0, op::plus))?;
    let exact: f64 = (0..n).into_par_iter().map(|i| f64::from(unit(1, i)) * f64::from(unit(2, i))).sum();
    ensure!((f64::from(dot) / exact - 1.0).abs() < 1e-4, "the result is {dot}, not {exact}");
    Ok((us, 8 * n))
}

fn sum(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let x = terms(bench)?;
    let (us, sum) = timer.time(|| reduce(on, &x, 0, op::plus))?;
    let exact: i64 = (0..n).into_par_iter().map(|i| between(1, i, -1000, 1001)).sum();
    ensure!(i64::from(sum) == exact, "the result is {sum}, not {exact}");
    Ok((us, 4 * n))
}

fn scan(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (x, mut out) = (terms(bench)?, bench.zeros(n)?);
    let (us, ()) = timer.time(|| inclusive_scan(on, &x, &mut out, op::plus))?;
    let (x, out) = (x.view(), out.view());
    bench.check_each("the running sum", n, move |i| out[i] == x[i] + if i > 0 { out[i - 1] } else { 0 })?;
    Ok((us, 8 * n))
}

fn scan_by_key(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (keys, x, mut out) = (bench.runs(2, 16)?, terms(bench)?, bench.zeros(n)?);
    let (us, ()) = timer.time(|| inclusive_scan_by_key(on, &keys, &x, &mut out, op::plus))?;
    let (keys, x, out) = (keys.view(), x.view(), out.view());
    let before = move |i: usize| if i > 0 && keys[i - 1] == keys[i] { out[i - 1] } else { 0 };
    bench.check_each("the running sum", n, move |i| out[i] == x[i] + before(i))?;
    Ok((us, 12 * n))
}

fn least(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let x = bench.units(1)?;
    let (us, found) = timer.time(|| min_element(on, &x))?;
    // Positive floats have the order of their bits.
    let exact = (0..n).into_par_iter().map(|i| (unit(1, i).to_bits(), i)).min().map(|(_, i)| (i, unit(1, i)));
    ensure!(found == exact, "the result is {found:?}, not {exact:?}");
    Ok((us, 4 * n))
}

fn histogram(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    const BINS: usize = 256;
    let (x, mut counts) = (bench.units(1)?, bench.zeros(BINS)?);
    let (us, ()) = timer.time(|| histogram_even(on, &x, &mut counts, BINS, 0.0..1.0))?;
    // 1.0 lies past the last bin.
    let empty = || vec![0; BINS + 1];
    let tally = |mut counts: Vec<usize>, i| {
        counts[(unit(1, i) * BINS as f32) as usize] += 1;
        counts
    };
    let exact =
        (0..n).into_par_iter().fold(empty, tally).reduce(empty, |a, b| a.iter().zip(b).map(|(a, b)| a + b).collect());
    ensure!(counts.to_vec()? == exact[..BINS], "the counts are wrong");
    Ok((us, 4 * n + 4 * BINS))
}
