//! Sorts, whole and of segments, and the largest items.

use crate::bench::{Array, Bench, Case, Outcome, words};
use anyhow::ensure;
use scramjet::chunks;
use scramjet::prelude::*;

pub const CASES: &[Case] = &[
    Case::slow("top_k_100", |bench| top(bench, None, 100)),
    Case::slow("top_k_16384", |bench| top(bench, None, 1 << 14)),
    Case { name: "top_50_of_rows_131072", large: 1 << 23, run: |bench| top(bench, Some(1 << 17), 50) },
    Case { name: "top_50_of_rows_4096", large: 1 << 24, run: |bench| top(bench, Some(4096), 50) },
    Case::slow("sort_words", |bench| ordered(bench, true)),
    Case::slow("nth_element", |bench| ordered(bench, false)),
    Case::slow("sort_by_greater_f32", descending),
    Case::slow("argsort_f32", positions),
    Case::slow("segmented_sort_pairs_8", |bench| pairs(bench, 8)),
    Case::slow("segmented_sort_pairs_128", |bench| pairs(bench, 128)),
    Case::slow("segmented_sort_pairs_4096", |bench| pairs(bench, 4096)),
    Case::slow("segmented_sort_pairs_131072", |bench| pairs(bench, 1 << 17)),
];

/// Of all items, or of rows of one length. A sort by row and then by value says what is right.
fn top(bench @ &Bench { on, n, timer }: &Bench, row: Option<usize>, k: usize) -> Outcome {
    let (len, items) = (row.unwrap_or(n), bench.units(2)?);
    let mut best = bench.zeros(n.div_ceil(len) * k)?;
    let (us, ()) = timer.time(|| match row {
        Some(len) => segmented_top_k(on, &items, chunks(len), &mut best, k),
        None => top_k(on, &items, &mut best, k),
    })?;
    let in_row = move |(i, item): (usize, f32)| ((i / len) as u64) << 32 | u64::from(!item.to_bits());
    let mut sorted = collect(on, items.view().enumerate().map(in_row))?;
    sort(on, &mut sorted)?;
    let (best, sorted) = (best.view(), sorted.view());
    bench.check_each("the item", n, move |i| {
        i % len >= k || best[i / len * k + i % len].to_bits() == !sorted[i] as u32
    })?;
    Ok((us, 4 * n))
}

/// Wholly, or around the middle.
fn ordered(bench @ &Bench { on, n, timer }: &Bench, is_whole: bool) -> Outcome {
    let (items, mut data): (Array<u32>, _) = (collect(on, words(n, 1))?, bench.zeros(n)?);
    let call = |data: &mut Array<u32>| if is_whole { sort(on, data) } else { nth_element(on, data, n / 2) };
    let (us, ()) = timer.time_restored(&mut data, |data| copy(on, &items, data), call)?;
    if !is_whole {
        sort(on, data.slice_mut(..n / 2))?;
        sort(on, data.slice_mut(n / 2 + 1..))?;
    }
    let data = data.view();
    bench.check_sorted(items.view().map(u64::from), move |i| data[i].into())?;
    Ok((us, 8 * n))
}

fn descending(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (items, mut data) = (bench.units(2)?, bench.zeros(n)?);
    let (us, ()) =
        timer.time_restored(&mut data, |data| copy(on, &items, data), |data| sort_by(on, data, op::greater))?;
    let (data, rising) = (data.view(), |item: f32| u64::from(!item.to_bits()));
    bench.check_sorted(items.view().map(rising), move |i| rising(data[i]))?;
    Ok((us, 8 * n))
}

fn positions(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let items = bench.units(2)?;
    let (us, len) = timer.time(|| argsort(on, &items).map(|order| order.len()))?;
    ensure!(len == n, "there are {len} positions");
    let order = argsort(on, &items)?;
    let (items, order) = (items.view(), order.view());
    bench.check_each("the order", n - 1, move |i| (items[order[i]], order[i]) < (items[order[i + 1]], order[i + 1]))?;
    Ok((us, 12 * n))
}

/// Each value is the index that its key came from.
fn pairs(bench @ &Bench { on, n, timer }: &Bench, len: usize) -> Outcome {
    let (items, offsets): (Array<u32>, _) = (collect(on, words(n, 1))?, bench.multiples(len)?);
    let mut data = (bench.zeros(n)?, bench.zeros::<u32>(n)?);
    let (us, ()) = timer.time_restored(
        &mut data,
        |(keys, values)| copy(on, zip((&items, counting(0))), zip((keys, values))),
        |(keys, values)| segmented_sort_by_key(on, keys, values, &offsets),
    )?;
    let (items, keys, origins) = (items.view(), data.0.view(), data.1.view());
    bench.check_each("the order", n, move |i| {
        let rises = i % len == 0 || (keys[i - 1], origins[i - 1]) < (keys[i], origins[i]);
        rises && origins[i] as usize / len == i / len && keys[i] == items[origins[i] as usize]
    })?;
    Ok((us, 16 * n))
}
