//! Views at odd offsets, and inputs that are far from uniform.

use crate::bench::{Array, Bench, Case, LARGE, LARGE_FOR_SLOW, Outcome, Slice, words};
use crate::check::rank;
use anyhow::ensure;
use rayon::prelude::*;
use scramjet::prelude::*;
use scramjet::{Dynamic, Result};
use scramjet_bench::input::{between, bits, splitmix64};

macro_rules! cases {
    ($($kind:literal: $keys:ident),*; $($other:expr,)*) => {
        &[
            $($other,)*
            $(
                Case { name: concat!("sort_", $kind), large: LARGE_FOR_SLOW, run: |b| ordered(b, $keys(b)?, 0, by_digits) },
                Case {
                    name: concat!("stable_sort_cmp_", $kind),
                    large: LARGE_FOR_SLOW,
                    run: |b| ordered(b, $keys(b)?, 0, by_comparing),
                },
                Case { name: concat!("gather_", $kind), large: LARGE_FOR_SLOW, run: |b| look_up(b, $keys(b)?) },
                Case { name: concat!("histogram_", $kind), large: LARGE_FOR_SLOW, run: |b| histogram(b, $keys(b)?) },
                Case {
                    name: concat!("reduce_by_key_", $kind),
                    large: LARGE_FOR_SLOW,
                    run: |b| sums_of_runs(b, in_order(b, $keys(b)?)?, [0, 0]),
                },
            )*
        ]
    };
}

pub const CASES: &[Case] = cases! {
    "sorted": sorted, "equal": equal, "zipf": zipf;
    Case { name: "axpy_odd_offset", large: LARGE, run: axpy },
    Case { name: "reduce_odd_offset", large: LARGE, run: sum },
    Case { name: "inclusive_scan_odd_offset", large: LARGE, run: scan },
    Case { name: "copy_if_odd_offset", large: LARGE, run: |b| below(b, 1 << 31, ODD) },
    Case { name: "reduce_by_key_odd_offset", large: LARGE, run: |b| sums_of_runs(b, runs(b)?, ODD) },
    Case { name: "sort_odd_offset", large: LARGE, run: |b| ordered(b, column(b, 1)?, ODD[0], by_digits) },
    Case { name: "copy_if_1pct", large: LARGE, run: |b| below(b, u32::MAX / 100, [0, 0]) },
    Case { name: "copy_if_99pct", large: LARGE, run: |b| below(b, u32::MAX / 100 * 99, [0, 0]) },
    Case { name: "segmented_sort_one_huge", large: 1 << 24, run: sorted_segments },
    Case { name: "segmented_reduce_one_huge", large: 1 << 24, run: sums_of_segments },
};

/// Where the views of a call start. Those of one call differ, so that no one shift aligns them all.
const ODD: [usize; 2] = [1, 3];
const SLACK: usize = 3;

fn column(bench: &Bench, seed: u64) -> Result<Array<u32>> {
    collect(bench.on, words(bench.n + SLACK, seed))
}

fn runs(bench: &Bench) -> Result<Array<u32>> {
    let keys = Bench { n: bench.n + SLACK, ..*bench }.runs(5, 16)?;
    collect(bench.on, keys.view().map(i32::cast_unsigned))
}

fn in_order(bench: &Bench, mut keys: Array<u32>) -> Result<Array<u32>> {
    by_digits(bench.on, keys.slice_mut(..)).map(|()| keys)
}

fn sorted(bench: &Bench) -> Result<Array<u32>> {
    in_order(bench, collect(bench.on, words(bench.n, 1))?)
}

fn equal(bench: &Bench) -> Result<Array<u32>> {
    Vector::filled(bench.on, bench.n, 0x1234_5678)
}

/// 2^20 keys. Each doubling of the rank is equally likely, so a key's frequency falls as one over its rank.
fn zipf(bench: &Bench) -> Result<Array<u32>> {
    let key = |i| {
        let octave = 1 << (bits(1, i) % 20);
        splitmix64(octave + ((bits(1, i) >> 32) & (octave - 1))) as u32
    };
    collect(bench.on, tabulated(bench.n, key))
}

fn by_digits(on: &Auto, keys: ViewMut<u32, Dynamic>) -> Result<()> {
    sort(on, keys)
}

fn by_comparing(on: &Auto, keys: ViewMut<u32, Dynamic>) -> Result<()> {
    sort_by(on, keys, |a, b| a < b)
}

fn axpy(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (x, y, mut out) = (column(bench, 1)?, column(bench, 2)?, bench.zeros(n + SLACK)?);
    let (x, y) = (x.slice(ODD[0]..ODD[0] + n), y.slice(ODD[1]..));
    let axpy = |(x, y): (u32, u32)| x.wrapping_mul(3).wrapping_add(y);
    let (us, ()) = timer.time(|| transform(on, zip((x, y)), out.slice_mut(ODD[1]..), axpy))?;
    let out = out.slice(ODD[1]..);
    bench.check_each("the result", n, move |i| out[i] == axpy((x[i], y[i])))?;
    Ok((us, 12 * n))
}

fn sum(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let x = column(bench, 1)?;
    let (us, sum) = timer.time(|| reduce(on, x.slice(ODD[0]..ODD[0] + n), 0, u32::wrapping_add))?;
    let exact = (ODD[0]..ODD[0] + n).into_par_iter().map(|i| bits(1, i) as u32).reduce(|| 0, u32::wrapping_add);
    ensure!(sum == exact, "the result is {sum}, not {exact}");
    Ok((us, 4 * n))
}

fn scan(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (x, mut out) = (column(bench, 1)?, bench.zeros(n + SLACK)?);
    let x = x.slice(ODD[0]..ODD[0] + n);
    let (us, ()) = timer.time(|| inclusive_scan(on, x, out.slice_mut(ODD[1]..), u32::wrapping_add))?;
    let out = out.slice(ODD[1]..);
    bench.check_each("the running sum", n, move |i| out[i] == x[i].wrapping_add(if i > 0 { out[i - 1] } else { 0 }))?;
    Ok((us, 8 * n))
}

fn below(bench @ &Bench { on, n, timer }: &Bench, limit: u32, [from, to]: [usize; 2]) -> Outcome {
    let (x, mut out) = (column(bench, 1)?, bench.zeros(n + SLACK)?);
    let x = x.slice(from..from + n);
    let (us, count) = timer.time(|| copy_if(on, x, out.slice_mut(to..), move |x| x < limit))?;
    let out = out.slice(to..);
    bench.check_selection(n, count, move |i| x[i] < limit, move |i, at| out[at] == x[i])?;
    Ok((us, 4 * n + 4 * count))
}

/// The sum of any stretch of `values` is a difference of two of these.
fn sums_before(bench: &Bench, values: Slice<u32>) -> Result<Array<u32>> {
    let mut sums = bench.zeros(values.len() + 1)?;
    inclusive_scan(bench.on, values, sums.slice_mut(1..), u32::wrapping_add).map(|()| sums)
}

fn sums_of_runs(bench @ &Bench { on, n, timer }: &Bench, keys: Array<u32>, [a, b]: [usize; 2]) -> Outcome {
    let (values, mut x, mut sums) = (column(bench, 2)?, bench.zeros(n + SLACK)?, bench.zeros(n + SLACK)?);
    let (keys, values) = (keys.slice(a..a + n), values.slice(b..b + n));
    let (us, count) =
        timer.time(|| reduce_by_key(on, keys, values, x.slice_mut(b..), sums.slice_mut(a..), u32::wrapping_add))?;
    let before = sums_before(bench, values)?;
    let (x, sums, before) = (x.slice(b..), sums.slice(a..), before.view());
    let is_head = move |i: usize| i == 0 || keys[i - 1] != keys[i];
    bench.check_selection(n, count, is_head, move |i, at| {
        x[at] == keys[i] && sums[at] == before[rank(keys, |key| key <= keys[i])].wrapping_sub(before[i])
    })?;
    Ok((us, 8 * n + 8 * count))
}

fn ordered(
    bench @ &Bench { on, n, timer }: &Bench,
    input: Array<u32>,
    at: usize,
    sort: fn(&Auto, ViewMut<u32, Dynamic>) -> Result<()>,
) -> Outcome {
    let mut keys = bench.zeros(input.len())?;
    let (us, ()) =
        timer.time_restored(&mut keys, |keys| copy(on, &input, keys), |keys| sort(on, keys.slice_mut(at..at + n)))?;
    let keys = keys.slice(at..);
    bench.check_sorted(input.slice(at..at + n).map(u64::from), move |i| keys[i].into())?;
    Ok((us, 8 * n))
}

/// The keys are scaled to indices of a table that is as long as they are.
fn look_up(bench @ &Bench { on, n, timer }: &Bench, keys: Array<u32>) -> Outcome {
    let indices = collect(on, keys.view().map(move |key| ((u64::from(key) * n as u64) >> 32) as u32))?;
    let (table, mut out) = (collect(on, words::<u32>(n, 2))?, bench.zeros(n)?);
    let (us, ()) = timer.time(|| gather(on, &indices, &table, &mut out))?;
    let (indices, out) = (indices.view(), out.view());
    bench.check_each("the result", n, move |i| out[i] == bits(2, indices[i] as usize) as u32)?;
    Ok((us, 8 * n))
}

fn histogram(bench @ &Bench { on, n, timer }: &Bench, keys: Array<u32>) -> Outcome {
    const BINS: usize = 256;
    const WIDTH: u32 = (1 << 24) - 1;
    let mut counts = bench.zeros(BINS)?;
    let (us, ()) = timer.time(|| histogram_even(on, &keys, &mut counts, BINS, 0..WIDTH * BINS as u32))?;
    let keys = in_order(bench, keys)?;
    let (keys, counts) = (keys.view(), counts.view());
    let before = move |bin: usize| rank(keys, |key| key < bin as u32 * WIDTH);
    bench.check_each("a count", BINS, move |bin| counts[bin] == before(bin + 1) - before(bin))?;
    Ok((us, 4 * n))
}

/// Segments of 1 to 15 items, but the first to start past a quarter of the items has half of them.
fn offsets(&Bench { on, n, .. }: &Bench) -> Result<Array<i32>> {
    let (mut starts, n) = (vec![0], n as i32);
    while let Some(&start) = starts.last().filter(|&&start| start < n) {
        let is_huge = (n / 4..n / 2).contains(&start);
        starts.push(n.min(start + if is_huge { n / 2 } else { between(2, starts.len() - 1, 1, 16) as i32 }));
    }
    Vector::from_slice(on, &starts)
}

fn sorted_segments(bench: &Bench) -> Outcome {
    crate::merge_sort::sort_segments(bench, offsets(bench)?)
}

fn sums_of_segments(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (offsets, x) = (offsets(bench)?, collect(on, words(n, 1))?);
    let mut sums = bench.zeros(offsets.len() - 1)?;
    let (us, ()) = timer.time(|| segmented_reduce(on, &x, &offsets, &mut sums, 0, u32::wrapping_add))?;
    let before = sums_before(bench, x.view())?;
    let (offsets, sums, before) = (offsets.view(), sums.view(), before.view());
    let sum_to = move |segment: usize| before[offsets[segment] as usize];
    bench.check_each("a sum", sums.len(), move |k| sums[k] == sum_to(k + 1).wrapping_sub(sum_to(k)))?;
    Ok((us, 4 * n + 8 * sums.len()))
}
