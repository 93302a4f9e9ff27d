//! The largest items of each segment.

use crate::checked::{self, Flow};
use crate::combinator::{descending, first_of_pair};
use crate::primitive::Seat;
use crate::range::{Addressed, Input, Output, Range, zip, zip_shortest};
use crate::{Error, Integer, Ordered, Plain, Policy, Result, collect, segmented_sort_on};
use std::convert::identity;

/// Writes the [`top_k`](crate::top_k) of segment `s` to the `k` slots of `out` from `s * k` on.
///
/// Where a segment is shorter, its other slots stay as they are. Offsets are as in
/// [`segmented_reduce`](crate::segmented_reduce). It takes a copy of the items, and a
/// [`segmented_sort`](crate::segmented_sort) of that.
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
/// [`OutputTooShort`](crate::Error::OutputTooShort) if there are not `k` slots for each segment. Nothing is then written.
#[doc(alias = "cub::DeviceBatchedTopK::MaxKeys", alias = "DeviceBatchedTopK")]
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
/// [`OutputTooShort`](crate::Error::OutputTooShort) if there are not `k` slots for each segment. Nothing is then written.
/// [`LawlessOrder`](crate::Error::LawlessOrder) may report a key that changed.
#[doc(alias = "cub::DeviceBatchedTopK::MinKeys", alias = "cub::DeviceBatchedTopK::MinPairs")]
pub fn segmented_top_k_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
    out: impl Output<P::Space, Item = T>,
    k: usize,
    key: impl Fn(T) -> K + Plain,
) -> Result<()> {
    let (input, offsets, out) = (input.into_range(), offsets.into_range(), out.into_range());
    let (segments, span) = checked::survey(on, &input, &offsets)?;
    let (needed, len) = (segments.saturating_mul(k), checked::room(on, &out)?);
    if needed > len {
        return Err(Error::OutputTooShort { needed, len });
    }
    let mut items = collect(on, input.take(span.end))?;
    segmented_sort_on(on, &mut items, offsets, descending(key))?;
    checked::segmented_transform(on, Flow::new(&items, Addressed::new(out)).optional(), offsets, slot_if_among(k))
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
/// [`OutputTooShort`](crate::Error::OutputTooShort) if there are not `k` slots for each segment. Nothing is then written.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "cub::DeviceBatchedTopK::MaxPairs")]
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

fn slot_if_among<T>(k: usize) -> impl Fn(Seat, T) -> Option<(usize, T)> + Plain {
    move |Seat { segment, rank }, item| (rank < k).then(|| (segment.saturating_mul(k).saturating_add(rank), item))
}
