//! The families of algorithms that no other group has.

use crate::bench::{Array, Bench, Case, Outcome, Slice, numbers, words};
use crate::check::rank;
use anyhow::ensure;
use scramjet::prelude::*;
use scramjet_bench::input::bits;

/// The length of each copy of a batch, of each run that is decoded, and of each row.
const PIECE: usize = 64;

pub const CASES: &[Case] = &[
    Case::slow("fill", |bench| rewritten(bench, 4, |data, _| fill(bench.on, data, 7), |_, _| 7)),
    Case::slow("sequence", |bench| {
        rewritten(bench, 4, |data, _| sequence(bench.on, data, 7, 3), |i, _| 7 + 3 * i as u32)
    }),
    Case::slow("copy", |bench| {
        rewritten(bench, 8, |data, other| copy(bench.on, &*other, data), |i, _| bits(2, i) as u32)
    }),
    Case::slow("swap_ranges", |bench| {
        rewritten(bench, 16, |data, other| swap_ranges(bench.on, data, other), |i, _| bits(2, i) as u32)
    }),
    Case::slow("replace_if", |bench| {
        let evens = |i, _| if item(i) & 1 == 1 { 0 } else { item(i) };
        rewritten(bench, 8, |data, _| replace_if(bench.on, data, 0, |x| x & 1 == 1), evens)
    }),
    Case::slow("rotate", |bench| {
        rewritten(bench, 8, |data, _| rotate(bench.on, data, bench.n / 3), |i, n| item((i + n / 3) % n))
    }),
    Case::slow("shift_left", |bench| {
        let shifted = |i, n| item(if i + n / 3 < n { i + n / 3 } else { i });
        rewritten(bench, 8, |data, _| shift_left(bench.on, data, bench.n / 3), shifted)
    }),
    Case::slow("for_each_segment", reversed_rows),
    Case::slow("exclusive_scan", sums_before),
    Case::slow("find", |bench| inspected(bench, |items| Ok(find(bench.on, items, u32::MAX)?.is_none()))),
    Case::slow("is_partitioned", |bench @ &Bench { on, n, .. }| {
        inspected(bench, |items| is_partitioned(on, items, move |x| (x as usize) < n))
    }),
    Case::slow("is_heap", |bench| inspected(bench, |items| is_heap_by(bench.on, items, op::greater))),
    Case::slow("adjacent_find", |bench| {
        inspected(bench, |items| Ok(adjacent_find_by(bench.on, items, |a, b| a > b)?.is_none()))
    }),
    Case::slow("unique_count", distinct),
    Case::slow("non_trivial_runs", long_runs),
    Case::slow("set_symmetric_difference", unmatched),
    Case::slow("binary_search_each", memberships),
    Case::slow("equal_range_each", equal_ranges),
    Case::slow("segmented_lower_bound", ranks_in_rows),
    Case::slow("anti_join", absent),
    Case::slow("histogram_by_edges", between_squares),
    Case::slow("batched_copy", |bench| pieces(bench, false)),
    Case::slow("run_length_decode", |bench| pieces(bench, true)),
];

#[inline]
fn item(i: usize) -> u32 {
    bits(1, i) as u32
}

/// A call on two vectors of words, after which item `i` of the first `n` is `want(i, n)`.
fn rewritten(
    bench @ &Bench { on, n, timer }: &Bench,
    item_bytes: usize,
    call: impl Fn(&mut Array<u32>, &mut Array<u32>) -> scramjet::Result<()>,
    want: impl Fn(usize, usize) -> u32 + Plain,
) -> Outcome {
    let mut both = (bench.zeros(n)?, bench.zeros(n)?);
    let restore = |(a, b): &mut (Array<u32>, Array<u32>)| copy(on, words(n, 1), a).and(copy(on, words(n, 2), b));
    let (us, ()) = timer.time_restored(&mut both, restore, |(a, b)| call(a, b))?;
    let data = both.0.view();
    bench.check_each("the item", n, move |i| data[i] == want(i, n))?;
    Ok((us, item_bytes * n))
}

/// A question about rising words, whose answer is yes.
fn inspected(bench @ &Bench { n, timer, .. }: &Bench, ask: impl Fn(&Array<u32>) -> scramjet::Result<bool>) -> Outcome {
    let items = bench.ascending(n, 4, 0, 4)?;
    let (us, answer) = timer.time(|| ask(&items))?;
    ensure!(answer, "the answer is wrong");
    Ok((us, 4 * n))
}

fn sums_before(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (items, mut sums) = (collect(on, words::<u32>(n, 1))?, bench.zeros(n)?);
    let (us, ()) = timer.time(|| exclusive_scan(on, &items, &mut sums, 0, u32::wrapping_add))?;
    let sums = sums.view();
    bench
        .check_each("the sum", n, move |i| sums[i] == i.checked_sub(1).map_or(0, |j| sums[j].wrapping_add(item(j))))?;
    Ok((us, 8 * n))
}

/// Each key is the one before, or one more.
fn distinct(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let items = bench.runs(4, 16)?;
    let (us, count) = timer.time(|| unique_count(on, &items))?;
    ensure!(items.first()?.map(|first| first + count as i32 - 1) == items.last()?, "the count is wrong");
    Ok((us, 4 * n))
}

fn long_runs(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (items, mut starts, mut lengths) = (bench.runs(4, 16)?, bench.zeros(n)?, bench.zeros(n)?);
    let (us, count) = timer.time(|| non_trivial_runs(on, &items, &mut starts, &mut lengths))?;
    let (items, starts, lengths) = (items.view(), starts.view(), lengths.view());
    let begins = move |i: usize| (i == 0 || items[i] != items[i - 1]) && i + 1 < n && items[i + 1] == items[i];
    let is_right = move |i: usize, run: usize| starts[run] == i && i + lengths[run] == rank(items, |x| x <= items[i]);
    bench.check_selection(n, count, begins, is_right)?;
    Ok((us, 4 * n))
}

/// The result has each key as often as one side has more of it.
fn unmatched(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (left, right) = (bench.ascending::<u32>(n, 4, 0, 4)?, bench.ascending::<u32>(n, 5, 0, 4)?);
    let mut out = bench.zeros(2 * n)?;
    let (us, count) = timer.time(|| set_symmetric_difference(on, &left, &right, &mut out))?;
    bench.check_multiset((left.view(), right.view()), out.slice(..count), usize::abs_diff)?;
    Ok((us, 4 * (2 * n + count)))
}

fn memberships(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (items, needles) = (bench.ascending::<u32>(n, 4, 0, 4)?, collect(on, numbers::<u32>(n, 3, 0, n as i64))?);
    let mut found = bench.zeros(n)?;
    let (us, ()) = timer.time(|| binary_search_each(on, &items, &needles, &mut found))?;
    let (items, needles, found): (Slice<u32>, _, _) = (items.view(), needles.view(), found.view());
    let is_there = move |needle| rank(items, |x| x < needle) < rank(items, |x| x <= needle);
    bench.check_each("the answer", n, move |i| found[i] == is_there(needles[i]))?;
    Ok((us, 9 * n))
}

fn equal_ranges(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (items, needles) = (bench.ascending::<u32>(n, 4, 0, 4)?, collect(on, numbers::<u32>(n, 3, 0, n as i64))?);
    let (mut starts, mut ends) = (bench.zeros(n)?, bench.zeros(n)?);
    let (us, ()) = timer.time(|| equal_range_each(on, &items, &needles, zip((&mut starts, &mut ends))))?;
    let (items, needles, starts, ends): (Slice<u32>, _, _, _) =
        (items.view(), needles.view(), starts.view(), ends.view());
    let bounds = move |needle| (rank(items, |x| x < needle), rank(items, |x| x <= needle));
    bench.check_each("the range", n, move |i| (starts[i], ends[i]) == bounds(needles[i]))?;
    Ok((us, 24 * n))
}

/// The needles of a row are the items of the same row, from the last to the first.
fn ranks_in_rows(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (items, offsets, mut ranks) = (bench.ascending::<u32>(n, 4, 0, 4)?, bench.multiples(PIECE)?, bench.zeros(n)?);
    let items = items.view();
    let needles = collect(on, tabulated(n, move |i| items[(i ^ (PIECE - 1)).min(n - 1)]))?;
    let (us, ()) = timer.time(|| segmented_lower_bound(on, items, &offsets, &needles, &offsets, &mut ranks))?;
    let (needles, ranks) = (needles.view(), ranks.view());
    let row = move |i: usize| items.slice(i - i % PIECE..n.min(i - i % PIECE + PIECE));
    bench.check_each("the rank", n, move |i| ranks[i] == rank(row(i), |x| x < needles[i]))?;
    Ok((us, 16 * n))
}

/// Each side has half of the items. A key is the index that its value came from.
fn absent(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let side = |seed| collect(on, numbers::<u32>(n / 2, seed, 0, n as i64 / 2));
    let (new, mut old, keys) = (side(1)?, side(2)?, collect(on, 0..n as u32 / 2)?);
    let (us, count) = timer.time(|| anti_join(on, &keys, &old, &new).map(|(keys, _)| keys.len()))?;
    let (keys, values) = anti_join(on, &keys, &old, &new)?;
    sort(on, &mut old)?;
    let (new, old, keys, values) = (new.view(), old.view(), keys.view(), values.view());
    let is_absent = move |value: u32| rank(old, |x| x < value) == rank(old, |x| x <= value);
    ensure!(count == count_if(on, new, is_absent)?, "the count is wrong");
    bench.check_each("the pair", count, move |i| {
        let rises = i == 0 || (values[i - 1], keys[i - 1]) < (values[i], keys[i]);
        rises && is_absent(values[i]) && new[keys[i] as usize] == values[i]
    })?;
    Ok((us, 6 * n + 8 * count))
}

fn reversed_rows(bench @ &Bench { on, .. }: &Bench) -> Outcome {
    let offsets = bench.multiples(PIECE)?;
    let mirrored = |i: usize, n: usize| item(n.min(i - i % PIECE + PIECE) - 1 - i % PIECE);
    rewritten(bench, 8, |data, _| scramjet::for_each_segment(on, &offsets, data, |_, row| row.reverse()), mirrored)
}

fn between_squares(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (items, edges) =
        (collect(on, numbers::<u32>(n, 3, 0, 1 << 16))?, collect(on, tabulated(257, |i| (i * i) as u32))?);
    let (mut counts, mut wanted) = (bench.zeros(256)?, bench.zeros(256)?);
    let (us, ()) = timer.time(|| histogram_by_edges(on, &items, &edges, &mut counts))?;
    bincount(on, items.view().map(|x| (x as f32).sqrt() as u32), &mut wanted, 256)?;
    ensure!(counts.to_vec()? == wanted.to_vec()?, "the counts are wrong");
    Ok((us, 4 * n))
}

/// Copies of adjacent pieces, or runs of as many items.
fn pieces(bench @ &Bench { on, n, timer }: &Bench, are_runs: bool) -> Outcome {
    let (count, items, mut out) = (n / PIECE, collect(on, words::<u32>(n, 1))?, bench.zeros(n)?);
    let (offsets, lengths) = (bench.multiples(PIECE)?, Vector::filled(on, count, PIECE as u32)?);
    let (us, ()) = timer.time(|| match are_runs {
        true => run_length_decode(on, items.slice(..count), &lengths, &mut out).map(drop),
        false => batched_copy(on, &items, offsets.slice(..count), &lengths, offsets.slice(..count), &mut out),
    })?;
    let out = out.view();
    bench.check_each("the item", count * PIECE, move |i| out[i] == item(if are_runs { i / PIECE } else { i }))?;
    Ok((us, if are_runs { 4 * n } else { 8 * n }))
}
