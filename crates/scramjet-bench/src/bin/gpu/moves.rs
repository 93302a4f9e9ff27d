//! Algorithms that move, divide or inspect items.

use crate::bench::{Array, Bench, Case, Outcome, Slice, words};
use crate::check::rank;
use anyhow::ensure;
use scramjet::prelude::*;

pub const CASES: &[Case] = &[
    Case::slow("scatter", scattered),
    Case::slow("shuffle", shuffled),
    Case::slow("reverse", reversed),
    Case::slow("partition_in_place", partitioned),
    Case::slow("remove_if", removed),
    Case::slow("minmax_element", extremes),
    Case::slow("count_if", counted),
    Case::slow("adjacent_difference", differences),
    Case::slow("three_way_partition", three_ways),
    Case::slow("is_sorted", in_order),
    Case::slow("set_union", union),
    Case::slow("lower_bound_sorted_needles", sorted_needles),
];

#[inline]
fn is_odd(x: u32) -> bool {
    x & 1 == 1
}

/// The input, and a copy to change.
fn twice(bench: &Bench) -> scramjet::Result<(Array<u32>, Array<u32>)> {
    Ok((collect(bench.on, words(bench.n, 1))?, collect(bench.on, words(bench.n, 1))?))
}

/// Checks that `found` is the items whose remainder after a shift is one of those with a bit in `kinds`.
fn check_part(bench: &Bench, items: Slice<u32>, found: Slice<u32>, shift: u32, kinds: u32) -> anyhow::Result<()> {
    let is_kept = move |i: usize| kinds >> (items[i] >> shift & 3) & 1 == 1;
    bench.check_selection(items.len(), found.len(), is_kept, move |i, at| found[at] == items[i])
}

/// The multiplier is a prime, so the indices are a permutation.
fn scattered(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let ((items, mut out), indices) =
        (twice(bench)?, collect(on, tabulated(n, move |i| (i * 2_654_435_761 % n) as u32))?);
    let (us, ()) = timer.time(|| scatter(on, &items, &indices, &mut out))?;
    let (items, indices, out) = (items.view(), indices.view(), out.view());
    bench.check_each("the item", n, move |i| out[indices[i] as usize] == items[i])?;
    Ok((us, 12 * n))
}

fn shuffled(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (items, mut data) = twice(bench)?;
    let (us, ()) = timer.time(|| shuffle(on, &mut data, 1))?;
    ensure!(!equal(on, &items, &data)?, "nothing has moved");
    sort(on, &mut data)?;
    let data = data.view();
    bench.check_sorted(items.view().map(u64::from), move |i| data[i].into())?;
    Ok((us, 8 * n))
}

fn reversed(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (items, mut data) = twice(bench)?;
    let (us, ()) = timer.time_restored(&mut data, |data| copy(on, &items, data), |data| reverse(on, data))?;
    let (items, data) = (items.view(), data.view());
    bench.check_each("the item", n, move |i| data[i] == items[n - 1 - i])?;
    Ok((us, 8 * n))
}

fn partitioned(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (items, mut data) = twice(bench)?;
    let (us, odd) =
        timer.time_restored(&mut data, |data| copy(on, &items, data), |data| partition(on, data, is_odd))?;
    check_part(bench, items.view(), data.slice(..odd), 0, 0b1010)?;
    check_part(bench, items.view(), data.slice(odd..), 0, 0b0101)?;
    Ok((us, 8 * n))
}

fn removed(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (items, mut data) = twice(bench)?;
    let (us, left) =
        timer.time_restored(&mut data, |data| copy(on, &items, data), |data| remove_if(on, data, is_odd))?;
    check_part(bench, items.view(), data.slice(..left), 0, 0b0101)?;
    Ok((us, 6 * n))
}

fn extremes(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let items = bench.units(2)?;
    let (us, found) = timer.time(|| minmax_element(on, &items))?;
    let (((low, least), (high, greatest)), items) = (found.expect("there are items"), items.view());
    bench.check_each("the bound", n, move |i| {
        let is_inside = (items[i] > least || (items[i] == least && i >= low)) && items[low] == least;
        is_inside && (items[i] < greatest || (items[i] == greatest && i >= high)) && items[high] == greatest
    })?;
    Ok((us, 4 * n))
}

fn counted(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let items = collect(on, words::<u32>(n, 1))?;
    let (us, count) = timer.time(|| count_if(on, &items, is_odd))?;
    let items = items.view();
    bench.check_selection(n, count, move |i| is_odd(items[i]), |_, _| true)?;
    Ok((us, 4 * n))
}

fn differences(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (items, mut out) = twice(bench)?;
    let (us, ()) = timer.time(|| adjacent_difference(on, &items, &mut out, u32::wrapping_sub))?;
    let (items, out) = (items.view(), out.view());
    bench.check_each("the difference", n, move |i| {
        out[i].wrapping_add(if i > 0 { items[i - 1] } else { 0 }) == items[i]
    })?;
    Ok((us, 8 * n))
}

fn three_ways(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let ((items, mut first), (mut second, mut rest)) = (twice(bench)?, twice(bench)?);
    let (us, counts) = timer.time(|| {
        three_way_partition_copy(on, &items, &mut first, &mut second, &mut rest, |x| x < 1 << 30, |x| x < 1 << 31)
    })?;
    for (part, count, kinds) in [(first, counts.0, 0b0001), (second, counts.1, 0b0010), (rest, counts.2, 0b1100)] {
        check_part(bench, items.view(), part.slice(..count), 30, kinds)?;
    }
    Ok((us, 8 * n))
}

fn in_order(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let items = bench.ascending::<u32>(n, 4, 0, 4)?;
    let (us, is_in_order) = timer.time(|| is_sorted(on, &items))?;
    ensure!(is_in_order, "the items are in order");
    Ok((us, 4 * n))
}

/// The union has each key as often as the side that has more of it.
fn union(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (left, right) = (bench.ascending::<u32>(n, 4, 0, 4)?, bench.ascending::<u32>(n, 5, 0, 4)?);
    let mut out = bench.zeros(2 * n)?;
    let (us, count) = timer.time(|| set_union(on, &left, &right, &mut out))?;
    bench.check_multiset((left.view(), right.view()), out.slice(..count), usize::max)?;
    Ok((us, 4 * (2 * n + count)))
}

fn sorted_needles(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (items, needles) = (bench.ascending::<u32>(n, 4, 0, 4)?, bench.ascending::<u32>(n, 5, 0, 4)?);
    let mut positions = bench.zeros::<usize>(n)?;
    let (us, ()) = timer.time(|| lower_bound_each(on, &items, &needles, &mut positions))?;
    let (items, needles, positions) = (items.view(), needles.view(), positions.view());
    bench.check_each("the position", n, move |i| positions[i] == rank(items, |x| x < needles[i]))?;
    Ok((us, 16 * n))
}
