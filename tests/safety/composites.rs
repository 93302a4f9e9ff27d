//! A call of each algorithm whose scratch is not simply that of a primitive on its items, at any length.
//!
//! Items are as small as can be, and runs as short, since that makes scratch the largest share. The other algorithms
//! are adaptors over one of the `jobs`.

use crate::trial::Limit::{Sort, Stream};
use crate::trial::Trial;
use scramjet::Result;
use scramjet::prelude::*;
use scramjet::random::shuffled;

/// The input is this, over and over. Its length divides no tile and no portion.
const MOTIF: [u8; 7] = [3, 3, 0, 5, 5, 5, 1];
/// The indices of the motif, by their items.
const RANKED: [&[usize]; 4] = [&[2], &[6], &[0, 1], &[3, 4, 5]];

/// Makes and checks every call, on about `len` items.
pub fn run_all(trial: &mut Trial, len: usize) -> Result<()> {
    let groups = [reorderings, argsorts, large_items, tops, runs, folds, expansions];
    groups.into_iter().try_for_each(|group| group(trial, len / MOTIF.len()))
}

fn repeated<T: Plain>(on: &Auto, motif: &[T], times: usize) -> Result<Vector<T, Dynamic>> {
    Vector::from_slice(on, &motif.repeat(times))
}

/// That there are `len` items, and that some thousands of them, from the first to the last, are as `wanted` says.
#[track_caller]
fn holds<T: Plain + PartialEq + std::fmt::Debug>(items: &Vector<T, Dynamic>, len: usize, wanted: impl Fn(usize) -> T) {
    let items = items.to_vec().unwrap();
    assert_eq!(items.len(), len);
    for i in (0..len).step_by(len / 20_000 * 14 + 1).chain([len - 1]) {
        assert_eq!(items[i], wanted(i), "item {i} of {len}");
    }
}

#[track_caller]
fn repeats<T: Plain + PartialEq + std::fmt::Debug>(items: &Vector<T, Dynamic>, motif: &[T], times: usize) {
    holds(items, motif.len() * times, |i| motif[i % motif.len()]);
}

/// The position of the item that a stable sort of the input puts at index `i`.
fn sorted_position(times: usize, mut i: usize) -> usize {
    for ties in RANKED {
        match i.checked_sub(ties.len() * times) {
            Some(later) => i = later,
            None => return i / ties.len() * MOTIF.len() + ties[i % ties.len()],
        }
    }
    unreachable!()
}

fn reorderings(trial: &mut Trial, times: usize) -> Result<()> {
    let (on, len) = (trial.on, 7 * times);
    let mut data = repeated(on, &MOTIF, times)?;
    assert_eq!(trial.call("partition", Sort(len), |on| partition(on, &mut data, |x| x > 0))?, 6 * times);
    holds(&data, len, |i| if i < 6 * times { [3, 3, 5, 5, 5, 1][i % 6] } else { 0 });

    // This is also a three-way partition.
    let mut data = repeated(on, &MOTIF, times)?;
    trial.call("nth_element", Sort(len), |on| nth_element(on, &mut data, len / 2))?;
    holds(&data, len, |i| if i < 2 * times { [0, 1][i % 2] } else { [3, 5][usize::from(i >= 4 * times)] });

    let mut data = repeated(on, &MOTIF, times)?;
    trial.call("shuffle", Sort(len), |on| shuffle(on, &mut data, 9))?;
    holds(&data, len, |i| MOTIF[shuffled(len, 9).at(i) % 7]);

    let (old, new) = (repeated(on, &MOTIF, times)?, repeated(on, &[1, 4], times / 2 + 1)?);
    let old = old.slice(..len / 2);
    let (_, left) =
        trial.call("filter_unkept", Sort(old.len() + 2 * new.len()), |on| filter_unkept(on, &new, old, &new))?;
    holds(&left, times / 2 + 2, |i| if i == 0 { 1 } else { 4 });
    Ok(())
}

/// Keys that move in one part and in several, and keys that are looked up.
fn argsorts(trial: &mut Trial, times: usize) -> Result<()> {
    let (on, times) = (trial.on, times / 8);
    let (len, wanted) = (7 * times, |i| sorted_position(times, i));
    let narrow = repeated(on, &MOTIF.map(u64::from), times)?;
    holds(&trial.call("argsort, 8 bytes", Sort(16 * len), |on| argsort(on, &narrow))?, len, wanted);
    let wide = repeated(on, &MOTIF.map(|x| [7, u32::from(x), 9]), times)?;
    holds(&trial.call("argsort, 12 bytes", Sort(20 * len), |on| argsort(on, &wide))?, len, wanted);
    let by_middle = |a: [u32; 3], b: [u32; 3]| a[1] < b[1];
    holds(&trial.call("argsort_by, 12 bytes", Sort(20 * len), |on| argsort_by(on, &wide, by_middle))?, len, wanted);
    Ok(())
}

/// The smallest items that a device sorts by their indices.
fn large_items(trial: &mut Trial, times: usize) -> Result<()> {
    let (on, times) = (trial.on, times / 8);
    let len = 7 * times;
    for name in ["sort_by_key, 65 bytes", "sort_by_key_by, 65 bytes"] {
        let (mut keys, mut values) = (repeated(on, &MOTIF, times)?, collect(on, tabulated(len, |i| [i; 8]))?);
        trial.call(name, Sort(65 * len), |on| match name.contains("key_by") {
            false => sort_by_key(on, &mut keys, &mut values),
            true => sort_by_key_by(on, &mut keys, &mut values, |a, b| a < b),
        })?;
        holds(&keys, len, |i| MOTIF[sorted_position(times, i) % 7]);
        holds(&values, len, |i| [sorted_position(times, i); 8]);
    }
    Ok(())
}

fn tops(trial: &mut Trial, times: usize) -> Result<()> {
    let (on, len) = (trial.on, 7 * times);
    let (input, mut out) = (repeated(on, &MOTIF, times)?, repeated(on, &[9], 4 * times)?);
    // With a `skip`, these are the kernels that the segmented form uses.
    trial.call("top_k", Stream(len), |on| top_k(on, input.view().skip(0), out.view_mut().skip(0), 100))?;
    holds(&out, 4 * times, |i| if i < 100 { 5 } else { 9 });

    let whole = Vector::from_slice(on, &[0, len as u32])?;
    trial.call("segmented_top_k, one segment", Sort(len), |on| segmented_top_k(on, &input, &whole, &mut out, 200))?;
    holds(&out, 4 * times, |i| if i < 200 { 5 } else { 9 });
    let each = collect(on, tabulated(times + 1, |s| 7 * s as u32))?;
    trial.call("segmented_top_k", Sort(len + 4 * times), |on| segmented_top_k(on, &input, &each, &mut out, 4))?;
    repeats(&out, &[5, 5, 5, 3], times);
    Ok(())
}

/// Selections whose running counts are far larger than their items.
fn runs(trial: &mut Trial, times: usize) -> Result<()> {
    let (on, len) = (trial.on, 7 * times);
    let (input, room) = (repeated(on, &MOTIF, times)?, || Vector::with_capacity(on, 4 * times));
    let (mut firsts, mut lengths) = (Vector::with_capacity(on, 4 * times)?, room()?);
    trial
        .call("run_length_encode", Stream(len), |on| run_length_encode(on, &input, firsts.spare(), lengths.spare()))?;
    repeats(&firsts, &[3, 0, 5, 1], times);
    repeats(&lengths, &[2, 1, 3, 1], times);

    let (mut starts, mut lengths) = (room()?, room()?);
    trial.call("non_trivial_runs", Stream(len), |on| non_trivial_runs(on, &input, starts.spare(), lengths.spare()))?;
    holds(&starts, 2 * times, |i| i / 2 * 7 + i % 2 * 3);
    repeats(&lengths, &[2, 3], times);

    firsts.clear();
    let counts = trial.call("three_way_partition_copy", Stream(len), |on| {
        three_way_partition_copy(on, &input, discard(), discard(), firsts.spare(), |x| x == 3, |x| x == 5)
    })?;
    assert_eq!(counts, (2 * times, 3 * times, 2 * times));
    repeats(&firsts, &[0, 1], times);
    Ok(())
}

/// Scans and counts that carry more than their items.
fn folds(trial: &mut Trial, times: usize) -> Result<()> {
    let (on, len, add) = (trial.on, 7 * times, u8::wrapping_add);
    let (mut data, mut out) = (repeated(on, &MOTIF, times)?, Vector::with_capacity(on, len)?);
    trial.call("exclusive_scan_by_key", Stream(2 * len), |on| {
        exclusive_scan_by_key(on, &data, &data, out.spare(), 1, add)
    })?;
    repeats(&out, &[1, 4, 1, 1, 6, 11, 1], times);

    let offsets = Vector::from_slice(on, &[0, 7, len])?;
    out.clear();
    trial.call("segmented_reduce", Stream(len), |on| segmented_reduce(on, &data, &offsets, out.spare(), 0, add))?;
    assert_eq!(out.to_vec()?, [22, (22 * (times - 1)) as u8]);

    let minus = u8::wrapping_sub;
    trial.call("adjacent_difference_in_place", Stream(len), |on| adjacent_difference_in_place(on, &mut data, minus))?;
    holds(&data, len, |i| if i == 0 { 3 } else { [2, 0, 253, 5, 0, 0, 252][i % 7] });

    let (numbers, mut counts) = (tabulated(len, |i| (i / 7) as u32), Vector::with_capacity(on, times)?);
    trial.call("bincount, many bins", Stream(4 * len), |on| bincount(on, numbers, counts.spare(), times))?;
    repeats(&counts, &[7], times);
    Ok(())
}

fn expansions(trial: &mut Trial, times: usize) -> Result<()> {
    let (on, len) = (trial.on, 7 * times);
    let (values, lengths) = (repeated(on, &MOTIF, times)?, repeated(on, &[1u8, 0, 2, 1, 0, 0, 3], times)?);
    let mut out = Vector::with_capacity(on, len)?;
    trial.call("run_length_decode", Stream(3 * len), |on| run_length_decode(on, &values, &lengths, out.spare()))?;
    repeats(&out, &[3, 0, 0, 5, 1, 1, 1], times);

    let starts = (0..len as u32).into_range();
    trial.call("batched_copy", Stream(11 * len), |on| {
        batched_copy(on, &values, starts, constant(1u8), starts.rev(), &mut out)
    })?;
    repeats(&out, &[1, 5, 5, 5, 0, 3, 3], times);
    Ok(())
}
