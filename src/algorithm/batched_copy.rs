//! Many copies in one call.

use super::run_length::item_bytes;
use crate::checked::{self, BytesMoved};
use crate::primitive::SegmentPosition;
use crate::range::sealed::Readable;
use crate::range::{Addressed, Input, Output, Range, zip};
use crate::{Error, Integer, Plain, Policy, Result};
use scramjet_kernels::integer::Steps;

/// For each `b`, copies `lengths[b]` items of `input` from index `starts[b]` on to `out` from `out_starts[b]` on.
///
/// The work is shared by items, however uneven the lengths are. The parts of the input may overlap. Where those of the
/// output do, one write wins whole in each stored column.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = *b"-------";
/// batched_copy(&Par, b"scramjet", &[5, 2], &[3, 3], &[0, 4], &mut out)?;
/// assert_eq!(&out, b"jet-ram");
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if a number is negative, or a copy reads past the end of `input`.
/// [`OutputTooShort`](crate::Error::OutputTooShort) if a copy writes past the end of `out`.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if the starts and the lengths differ in number. After any of
/// these, nothing has been written.
#[doc(alias = "cub::DeviceCopy::Batched", alias = "cub::DeviceMemcpy::Batched", alias = "DeviceMemcpy")]
#[track_caller]
pub fn batched_copy<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    starts: impl Input<P::Space, Item: Integer>,
    lengths: impl Input<P::Space, Item: Integer>,
    out_starts: impl Input<P::Space, Item: Integer>,
    out: impl Output<P::Space, Item = T>,
) -> Result<()> {
    let (input, out) = (input.into_range(), out.into_range());
    let (starts, lengths, out_starts) = (starts.into_range(), lengths.into_range(), out_starts.into_range());
    let (room, out_room) = (checked::room(on, &input)?, checked::room(on, &out)?);
    let copies = zip((starts, lengths, out_starts));
    let (end, out_end) = checked::reduce(on, copies.map(ends), None, furthest)?.unwrap_or((0, 0));
    if end.max(out_end) == usize::MAX {
        return Err(Error::invalid_argument("a start or a length of a copy is negative, or too large for a `usize`"));
    }
    if end > room {
        return Err(Error::invalid_argument(format!("a copy reads up to index {end}, but the input has {room} items")));
    }
    if out_end > out_room {
        return Err(Error::OutputTooShort { needed: out_end, len: out_room });
    }
    let per_run = item_bytes(&starts) + item_bytes(&lengths) + item_bytes(&out_starts);
    let bytes_moved = BytesMoved { per_run, per_item: 2 * size_of::<T>() };
    let lengths = lengths.take(copies.try_len()?).map(Steps::as_index);
    checked::expand(on, lengths, Addressed::new(out), bytes_moved, addressed_item(input, starts, out_starts)).map(drop)
}

/// Where a copy ends in the input and in the output.
fn ends<A: Integer, B: Integer, C: Integer>((start, len, out_start): (A, B, C)) -> (usize, usize) {
    let len = Steps::as_index(len);
    (len.saturating_add(Steps::as_index(start)), len.saturating_add(Steps::as_index(out_start)))
}

#[inline]
fn furthest(a: (usize, usize), b: (usize, usize)) -> (usize, usize) {
    (a.0.max(b.0), a.1.max(b.1))
}

fn addressed_item<T>(
    input: impl Readable<Item = T> + Plain,
    starts: impl Readable<Item: Integer> + Plain,
    out_starts: impl Readable<Item: Integer> + Plain,
) -> impl Fn(SegmentPosition) -> (usize, T) + Plain {
    move |SegmentPosition { segment, rank }| {
        let (from, to) = (Steps::as_index(starts.at(segment)), Steps::as_index(out_starts.at(segment)));
        (to.saturating_add(rank), input.at(from.saturating_add(rank)))
    }
}
