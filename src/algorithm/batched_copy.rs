//! Many copies in one call.

use super::run_length::item_bytes;
use crate::base::portions::{allowance, portions};
use crate::checked::{self, Concatenation};
use crate::range::sealed::Readable;
use crate::range::{Addressed, Input, Kept, Output, Range, counting, zip};
use crate::{Error, Integer, Plain, Policy, Result};
use scramjet_kernels::fault::{Fault, KernelFault};
use scramjet_kernels::integer::Steps;
use scramjet_kernels::range::Flagged;

/// The scratch of a `flat_map` for a range of two indices.
const BYTES_PER_STORED_COPY: usize = 40;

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
#[scramjet_macros::algorithm]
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
    let check = || checked::judge_fold(on, copies.map(ends), furthest, within(room, out_room));
    let per_run = item_bytes(&starts) + item_bytes(&lengths) + item_bytes(&out_starts);
    if const { P::MAY_QUEUE } && on.queue().is_some() {
        check()?;
        // The host does not learn the total, so the items are shared out as those of a `flat_map` are.
        let most = allowance(copies.try_len()?.saturating_mul(per_run)) / BYTES_PER_STORED_COPY;
        let mut out = out;
        for part in portions(copies.try_len()?, most) {
            let copies = Kept(copies.skip(part.start).take(part.len()));
            let moves = Concatenation::new(on, (copies, None), moves)?;
            checked::scatter_counted(on, ((&moves).map(moved_item(input)), moves.count()), &mut out)?;
        }
        return Ok(());
    }
    // A copy that does not fit gets a length that is refused. Only then does it take a pass to find the cause.
    let lengths = copies.map(length_within(room, out_room));
    let firsts = zip((starts.map(Steps::as_index), out_starts.map(Steps::as_index)));
    match checked::expand(on, (firsts, lengths), per_run, Addressed::new(out), addressed_item(input)) {
        Err(error @ Error::InvalidArgument { .. }) => check().and(Err(error)),
        result => result.map(drop),
    }
}

fn length_within<A: Integer, B: Integer, C: Integer>(
    room: usize,
    out_room: usize,
) -> impl Fn((A, B, C)) -> usize + Plain {
    let (room, out_room) = (room.min(usize::MAX - 1), out_room.min(usize::MAX - 1));
    move |copy| {
        let (end, out_end) = ends(copy);
        if (end <= room) & (out_end <= out_room) { Steps::as_index(copy.1) } else { usize::MAX }
    }
}

/// What is wrong with such ends, for an input and an output of so many items.
#[inline]
fn within(room: usize, out_room: usize) -> impl Fn((usize, usize)) -> Option<Fault> + Plain {
    move |(end, out_end)| {
        (end.max(out_end) == usize::MAX)
            .then(|| Fault::of(KernelFault::IllFormedCopy))
            .or(Fault::unless_fits(KernelFault::CopyOutside, end, room))
            .or(Fault::unless_fits(KernelFault::OutputTooShort, out_end, out_room))
    }
}

/// For each item of a copy, its index in the input and in the output.
fn moves<A: Integer, B: Integer, C: Integer>(
    (start, len, out_start): (A, B, C),
) -> impl Readable<Item = (usize, usize)> + Plain {
    zip((counting(Steps::as_index(start)), counting(Steps::as_index(out_start)))).take(Steps::as_index(len))
}

fn moved_item<T: Plain>(
    input: impl Readable<Item = T> + Plain,
) -> impl Fn(Flagged<(usize, usize)>) -> Flagged<(usize, T)> + Plain {
    move |indices| indices.map(|(from, to)| (to, input.at(from)))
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

fn addressed_item<T>(input: impl Readable<Item = T> + Plain) -> impl Fn((usize, usize), usize) -> (usize, T) + Plain {
    move |(from, to), rank| (to.wrapping_add(rank), input.at(from.wrapping_add(rank)))
}
