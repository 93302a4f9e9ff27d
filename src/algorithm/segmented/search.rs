//! Binary search for each needle in the segment that it belongs to.

use crate::algorithm::search::not_after;
use crate::checked::{self, Flow};
use crate::primitive::SegmentPosition;
use crate::range::sealed::{Readable, Writable};
use crate::range::{Input, Output, Range};
use crate::{Error, Integer, Ordered, Plain, Policy, Result, op};
use scramjet_kernels::integer::Steps;
use scramjet_kernels::thread::path::bisect;

/// For each needle, how many items of its segment of `sorted` come before it. That counts from the segment's start.
///
/// The needles of segment `s` of `needle_offsets` are looked for in segment `s` of `offsets`. Both are as in
/// [`segmented_reduce`](crate::segmented_reduce), and the work is shared by needles. A result goes to its needle's
/// index of `out`; other slots stay as they are. If a segment is not sorted, a result is still at most its length.
///
/// ```
/// # use scramjet::prelude::*;
/// let (sorted, offsets, mut out) = ([1, 2, 2, 0, 5], [0, 3, 5], [0; 3]);
/// segmented_lower_bound(&Par, &sorted, &offsets, &[2, 9, 0], &[0, 2, 3], &mut out)?;
/// assert_eq!(out, [1, 3, 0]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if the two ranges of offsets differ in length.
/// [`OutputTooShort`](crate::Error::OutputTooShort) if `out` ends before the last segment of needles.
#[scramjet_macros::algorithm]
pub fn segmented_lower_bound<P: Policy, T: Ordered>(
    on: &P,
    sorted: impl Input<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
    needles: impl Input<P::Space, Item = T>,
    needle_offsets: impl Input<P::Space, Item: Integer>,
    out: impl Output<P::Space, Item = usize>,
) -> Result<()> {
    segmented_lower_bound_by(on, sorted, offsets, needles, needle_offsets, out, op::less)
}

/// [`segmented_lower_bound`] by `less(item, needle)`. The needles may have a type of their own.
///
/// ```
/// # use scramjet::prelude::*;
/// let (sorted, mut out) = ([(1, 'a'), (2, 'b'), (2, 'c')], [0; 2]);
/// segmented_lower_bound_by(&Par, &sorted, &[0, 1, 3], &[5, 2], &[0, 1, 2], &mut out, |item, id| item.0 < id)?;
/// assert_eq!(out, [1, 0]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if the two ranges of offsets differ in length.
/// [`OutputTooShort`](crate::Error::OutputTooShort) if `out` ends before the last segment of needles.
#[scramjet_macros::algorithm]
pub fn segmented_lower_bound_by<P: Policy, T: Plain, N: Plain>(
    on: &P,
    sorted: impl Input<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
    needles: impl Input<P::Space, Item = N>,
    needle_offsets: impl Input<P::Space, Item: Integer>,
    out: impl Output<P::Space, Item = usize>,
    less: impl Fn(T, N) -> bool + Plain,
) -> Result<()> {
    let (needles, needle_offsets) = (needles.into_range(), needle_offsets.into_range());
    search(on, sorted.into_range(), offsets.into_range(), needles, needle_offsets, out.into_range(), less)
}

/// As [`segmented_lower_bound`], but items that tie with the needle are counted too.
///
/// ```
/// # use scramjet::prelude::*;
/// let (sorted, offsets, mut out) = ([1, 2, 2, 0, 5], [0, 3, 5], [0; 3]);
/// segmented_upper_bound(&Par, &sorted, &offsets, &[2, 9, 0], &[0, 2, 3], &mut out)?;
/// assert_eq!(out, [3, 3, 1]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if the two ranges of offsets differ in length.
/// [`OutputTooShort`](crate::Error::OutputTooShort) if `out` ends before the last segment of needles.
#[scramjet_macros::algorithm]
pub fn segmented_upper_bound<P: Policy, T: Ordered>(
    on: &P,
    sorted: impl Input<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
    needles: impl Input<P::Space, Item = T>,
    needle_offsets: impl Input<P::Space, Item: Integer>,
    out: impl Output<P::Space, Item = usize>,
) -> Result<()> {
    segmented_upper_bound_by(on, sorted, offsets, needles, needle_offsets, out, op::less)
}

/// [`segmented_upper_bound`] by `less(needle, item)`. The needles may have a type of their own.
///
/// ```
/// # use scramjet::prelude::*;
/// let (sorted, mut out) = ([(1, 'a'), (2, 'b'), (2, 'c')], [0; 2]);
/// segmented_upper_bound_by(&Par, &sorted, &[0, 1, 3], &[5, 2], &[0, 1, 2], &mut out, |id, item| id < item.0)?;
/// assert_eq!(out, [1, 2]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if the two ranges of offsets differ in length.
/// [`OutputTooShort`](crate::Error::OutputTooShort) if `out` ends before the last segment of needles.
#[scramjet_macros::algorithm]
pub fn segmented_upper_bound_by<P: Policy, T: Plain, N: Plain>(
    on: &P,
    sorted: impl Input<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
    needles: impl Input<P::Space, Item = N>,
    needle_offsets: impl Input<P::Space, Item: Integer>,
    out: impl Output<P::Space, Item = usize>,
    less: impl Fn(N, T) -> bool + Plain,
) -> Result<()> {
    let (needles, needle_offsets) = (needles.into_range(), needle_offsets.into_range());
    search(on, sorted.into_range(), offsets.into_range(), needles, needle_offsets, out.into_range(), not_after(less))
}

/// Writes for each needle how many leading items of its segment are `before` it.
#[track_caller]
fn search<T: Plain, N: Plain>(
    on: &impl Policy,
    sorted: impl Readable<Item = T> + Plain,
    offsets: impl Readable<Item: Integer> + Plain,
    needles: impl Readable<Item = N>,
    needle_offsets: impl Readable<Item: Integer> + Plain,
    out: impl Writable<Item = usize>,
    before: impl Fn(T, N) -> bool + Plain,
) -> Result<()> {
    let bounds = checked::spelled_out(offsets, &sorted)?;
    let (left, right) = (bounds.try_len()?, checked::spelled_out(needle_offsets, &needles)?.try_len()?);
    if left != right {
        return Err(Error::LengthMismatch { left, right });
    }
    let both = (needle_offsets, (&sorted, &offsets));
    checked::segmented_transform(on, Flow::new(needles, out), both, rank_in_segment(sorted, bounds, before))
}

fn rank_in_segment<T, N: Plain>(
    sorted: impl Readable<Item = T> + Plain,
    offsets: impl Readable<Item: Integer> + Plain,
    before: impl Fn(T, N) -> bool + Plain,
) -> impl Fn(SegmentPosition, N) -> usize + Plain {
    move |SegmentPosition { segment, .. }, needle| {
        let (start, end) = (Steps::as_index(offsets.at(segment)), Steps::as_index(offsets.at(segment + 1)));
        bisect(start, end, |i| before(sorted.at(i), needle)) - start
    }
}
