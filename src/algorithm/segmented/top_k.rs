//! The largest items of each segment.

use crate::base::combinator::{descending, first_of_pair};
use crate::checked::{self, Flow};
use crate::primitive::SegmentPosition;
use crate::range::{Addressed, Input, Output, Range, zip, zip_shortest};
use crate::{Error, Integer, Ordered, Plain, Policy, Result, collect, segmented_sort_on, top_k_on};
use scramjet_kernels::integer::Steps;
use std::convert::identity;

/// Up to this many bytes of items are sorted all at once.
const FEW_BYTES: usize = 16 << 10;

/// Writes the [`top_k`](crate::top_k) of segment `s` to the `k` slots of `out` from `s * k` on.
///
/// Where a segment is shorter, its other slots stay as they are. Offsets are as in
/// [`segmented_reduce`](crate::segmented_reduce).
///
/// It selects in one read of the items if `k` is at most 1,024 and a key has at most 8 bytes. Otherwise it copies and
/// sorts half of the items at a time, with the time and the scratch of a [`segmented_sort`](crate::segmented_sort). So
/// it does if a long segment has over 8 times the mean length, and on a GPU if many segments have under 64 items on
/// average. A queue does not wait to learn that of unchecked offsets, so there one huge segment among many is slow.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut best = [-1; 4];
/// segmented_top_k(&Par, &[5, 9, 1, 7], &[0, 3, 4], &mut best, 2)?;
/// assert_eq!(best, [9, 5, 7, -1]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
/// [`OutputTooShort`](crate::Error::OutputTooShort) if there are not `k` slots for each segment. Nothing is then
/// written.
#[doc(alias = "cub::DeviceBatchedTopK::MaxKeys", alias = "DeviceBatchedTopK")]
#[scramjet_macros::algorithm]
pub fn segmented_top_k<P: Policy, T: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
    out: impl Output<P::Space, Item = T>,
    k: usize,
) -> Result<()> {
    segmented_top_k_on(on, input, offsets, out, k, identity)
}

/// [`segmented_top_k`] on a key function, which is called many times for each item.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut least = [0; 2];
/// segmented_top_k_on(&Par, &[5, 1, 9, 7], &[0, 2, 4], &mut least, 1, std::cmp::Reverse)?;
/// assert_eq!(least, [1, 7]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
/// [`OutputTooShort`](crate::Error::OutputTooShort) if there are not `k` slots for each segment. Nothing is then
/// written.
/// [`LawlessOrder`](crate::Error::LawlessOrder) or [`UnsteadyKey`](crate::Error::UnsteadyKey) may report a key that
/// changed.
#[doc(alias = "cub::DeviceBatchedTopK::MinKeys", alias = "cub::DeviceBatchedTopK::MinPairs")]
#[scramjet_macros::algorithm]
pub fn segmented_top_k_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
    out: impl Output<P::Space, Item = T>,
    k: usize,
    key: impl Fn(T) -> K + Plain,
) -> Result<()> {
    let (input, offsets, mut out) = (input.into_range(), offsets.into_range(), out.into_range());
    if checked::least(on, (&input, &offsets), &mut out, k, descending(key))? {
        return Ok(());
    }
    let (on, offsets) = (&on.for_inner_jobs(), checked::spelled_out(offsets, &input)?);
    let around = |segments: &std::ops::Range<usize>| offsets.skip(segments.start).take(segments.len() + 1);
    let (segments, span) = checked::survey(on, &input, &offsets.skip(0).take(offsets.try_len()?))?;
    let (needed, len) = (segments.saturating_mul(k), checked::room(on, &out)?);
    if needed > len {
        return Err(Error::OutputTooShort { needed, len });
    }
    // The segments on either side of the middle item are sorted. Its own may hold nearly all, so it is selected from.
    let mut halves = [0..segments, 0..0];
    if span.len().saturating_mul(size_of::<T>()) > FEW_BYTES {
        let next = checked::find(on, offsets.map(lies_after(span.start + span.len() / 2)))?;
        let middle = next.unwrap_or(segments).clamp(1, segments) - 1;
        let (_, span) = checked::survey(on, &input, &around(&(middle..middle + 1)))?;
        top_k_on(on, input.take(span.end).skip(span.start), (&mut out).skip(middle * k), k, key)?;
        halves = [0..middle, middle + 1..segments];
    }
    for half in halves.into_iter().filter(|half| !half.is_empty()) {
        let (_, span) = checked::survey(on, &input, &around(&half))?;
        let mut items = collect(on, input.take(span.end).skip(span.start))?;
        let offsets = checked::collect(on, around(&half).map(counted_from(span.start)))?;
        segmented_sort_on(on, &mut items, &offsets, descending(key))?;
        let flow = Flow::new(&items, Addressed::new((&mut out).skip(half.start * k))).optional();
        checked::segmented_transform(on, flow, (offsets.view(), ()), slot_if_among(k))?;
    }
    Ok(())
}

/// [`segmented_top_k`] of keys, each of which takes its value along.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut indices = [0; 2];
/// segmented_top_k_by_key(&Par, &[5, 9, 7, 7], counting(0), &[0, 2, 4], discard(), &mut indices, 1)?;
/// assert_eq!(indices, [1, 2]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
/// [`OutputTooShort`](crate::Error::OutputTooShort) if there are not `k` slots for each segment. Nothing is then
/// written.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "cub::DeviceBatchedTopK::MaxPairs")]
#[scramjet_macros::algorithm]
pub fn segmented_top_k_by_key<P: Policy, K: Ordered, V: Plain>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    values: impl Input<P::Space, Item = V>,
    offsets: impl Input<P::Space, Item: Integer>,
    out_keys: impl Output<P::Space, Item = K>,
    out_values: impl Output<P::Space, Item = V>,
    k: usize,
) -> Result<()> {
    segmented_top_k_on(on, zip((keys, values)), offsets, zip_shortest((out_keys, out_values)), k, first_of_pair)
}

/// As [`segmented_top_k_on`] if that takes one job, which does not wait for `chunks`. Otherwise it gives `false`.
///
/// It is for the Python package, and not part of the API.
#[doc(hidden)]
#[scramjet_macros::algorithm]
pub fn __segmented_top_k_at_once<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
    out: impl Output<P::Space, Item = T>,
    k: usize,
    key: impl Fn(T) -> K + Plain,
) -> Result<bool> {
    checked::least(on, (&input.into_range(), &offsets.into_range()), &mut out.into_range(), k, descending(key))
}

fn slot_if_among<T>(k: usize) -> impl Fn(SegmentPosition, T) -> Option<(usize, T)> + Plain {
    move |SegmentPosition { segment, rank }, item| {
        (rank < k).then(|| (segment.saturating_mul(k).saturating_add(rank), item))
    }
}

fn lies_after<I: Integer>(index: usize) -> impl Fn(I) -> bool + Plain {
    move |offset| Steps::as_index(offset) > index
}

fn counted_from<I: Integer>(first: usize) -> impl Fn(I) -> I + Plain {
    move |offset| Steps::from_index(Steps::as_index(offset).wrapping_sub(first))
}
