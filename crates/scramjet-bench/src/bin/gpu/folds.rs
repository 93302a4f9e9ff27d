//! Folds of segments, runs and bins, and sums that every GPU repeats.

use crate::bench::{Array, Bench, Case, Outcome, numbers};
use anyhow::ensure;
use scramjet::prelude::*;
use scramjet::{Float, chunks, reproducible_sum};
use scramjet_bench::input::unit;

pub const CASES: &[Case] = &[
    Case::slow("inclusive_scan_f32", |bench| running_sums(bench, None)),
    Case::slow("segmented_scan_8", |bench| running_sums(bench, Some(8))),
    Case::slow("segmented_scan_128", |bench| running_sums(bench, Some(128))),
    Case::slow("segmented_scan_4096", |bench| running_sums(bench, Some(4096))),
    Case::slow("segmented_reduce_8", |bench| sums(bench, 8, true)),
    Case::slow("segmented_reduce_128", |bench| sums(bench, 128, true)),
    Case::slow("segmented_reduce_4096", |bench| sums(bench, 4096, true)),
    Case::slow("reduce_chunks_8", |bench| sums(bench, 8, false)),
    Case::slow("reduce_chunks_128", |bench| sums(bench, 128, false)),
    Case::slow("reduce_chunks_4096", |bench| sums(bench, 4096, false)),
    Case::slow("run_length_encode", run_lengths),
    Case::slow("bincount_4096", |bench| counts(bench, 4096)),
    Case::slow("bincount_1048576", |bench| counts(bench, 1 << 20)),
    Case::slow("reproducible_sum_f32", |bench| reproducible(bench, |sum| sum as f32)),
    Case::slow("reproducible_sum_f64", |bench| reproducible(bench, |sum| sum)),
];

/// Whether a sum in `f32` is near one in `f64`.
#[inline]
fn is_near(found: f32, exact: f64) -> bool {
    (f64::from(found) - exact).abs() <= 1e-4 * exact
}

/// Of all items, or of segments of one length.
fn running_sums(bench @ &Bench { on, n, timer }: &Bench, segment: Option<usize>) -> Outcome {
    let (len, items, mut sums) = (segment.unwrap_or(n), bench.units(2)?, bench.zeros(n)?);
    let offsets = bench.multiples(len)?;
    let (us, ()) = timer.time(|| match segment {
        Some(_) => segmented_inclusive_scan(on, &items, &offsets, &mut sums, op::plus),
        None => inclusive_scan(on, &items, &mut sums, op::plus),
    })?;
    let exact = exact_sums(bench, &items)?;
    let (sums, exact) = (sums.view(), exact.view());
    bench.check_each("the sum", n, move |i| is_near(sums[i], exact[i + 1] - exact[i - i % len]))?;
    Ok((us, 8 * n))
}

fn sums(bench @ &Bench { on, n, timer }: &Bench, len: usize, has_offsets: bool) -> Outcome {
    let (items, offsets, mut sums) = (bench.units(2)?, bench.multiples(len)?, bench.zeros(n.div_ceil(len))?);
    let (us, ()) = timer.time(|| match has_offsets {
        true => segmented_reduce(on, &items, &offsets, &mut sums, 0.0, op::plus),
        false => segmented_reduce(on, &items, chunks(len), &mut sums, 0.0, op::plus),
    })?;
    let exact = exact_sums(bench, &items)?;
    let (sums, exact) = (sums.view(), exact.view());
    bench.check_each("the sum", sums.len(), move |s| is_near(sums[s], exact[n.min((s + 1) * len)] - exact[s * len]))?;
    Ok((us, 4 * n))
}

/// The sum before each item, and that of all. The items have 24 bits after the point, so nothing is rounded.
fn exact_sums(bench: &Bench, items: &Array<f32>) -> scramjet::Result<Array<f64>> {
    let mut sums = bench.zeros(items.len() + 1)?;
    inclusive_scan(bench.on, items.view().map(f64::from), sums.slice_mut(1..), op::plus).map(|()| sums)
}

fn run_lengths(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (items, mut keys, mut lengths) = (bench.runs(4, 16)?, bench.zeros(n)?, bench.zeros(n)?);
    let (us, count) = timer.time(|| run_length_encode(on, &items, &mut keys, &mut lengths))?;
    let (items, keys, lengths) = (items.view(), keys.view(), lengths.view());
    let (starts, is_right) = (
        move |i: usize| i == 0 || items[i] != items[i - 1],
        move |i: usize, run: usize| {
            let end = i + lengths[run];
            keys[run] == items[i] && items[end - 1] == items[i] && (end == n || items[end] != items[i])
        },
    );
    bench.check_selection(n, count, starts, is_right)?;
    Ok((us, 4 * n))
}

fn counts(bench @ &Bench { on, n, timer }: &Bench, bins: usize) -> Outcome {
    let (items, mut counts) = (collect(on, numbers::<u32>(n, 3, 0, bins as i64))?, bench.zeros(bins)?);
    let (us, ()) = timer.time(|| bincount(on, &items, &mut counts, bins))?;
    let mut wanted = bench.zeros::<u32>(bins)?;
    let cells = wanted.atomic_view();
    for_each(on, &items, move |bin| _ = cells.fetch_add(bin as usize, 1))?;
    let (counts, wanted) = (counts.view(), wanted.view());
    bench.check_each("the count", bins, move |bin| counts[bin] == wanted[bin] as usize)?;
    Ok((us, 4 * n))
}

fn reproducible<T>(bench @ &Bench { on, n, timer }: &Bench, rounded: fn(f64) -> T) -> Outcome
where
    T: Float + From<f32> + PartialEq + std::fmt::Debug,
{
    let items = collect(on, tabulated(n, |i| T::from(unit(2, i))))?;
    let (us, sum) = timer.time(|| reproducible_sum(on, &items))?;
    let exact = exact_sums(bench, &bench.units(2)?)?.last()?.map(rounded);
    ensure!(Some(sum) == exact, "the sum is {sum:?}, not {exact:?}");
    Ok((us, size_of::<T>() * n))
}
