//! Runs of equal items as lengths, and back.

use crate::base::combinator::starts_run;
use crate::checked;
use crate::range::{Input, Output, Range, WithNext, WithPrevious, constant, zip, zip_shortest};
use crate::{Integer, Plain, Policy, Result, op, reduce_by_key_by};
use scramjet_kernels::integer::Steps;

/// Writes the first item and the length of each run of adjacent equal items, and gives the number of runs.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut values, mut lengths) = ([0; 3], [0; 3]);
/// assert_eq!(run_length_encode(&Par, b"aaabaa", &mut values, &mut lengths)?, 3);
/// assert_eq!((&values, lengths), (b"aba", [3, 1, 2]));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "cub::DeviceRunLengthEncode::Encode", alias = "DeviceRunLengthEncode")]
#[scramjet_macros::algorithm]
pub fn run_length_encode<P: Policy, T: Plain + PartialEq>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out_values: impl Output<P::Space, Item = T>,
    out_lengths: impl Output<P::Space, Item = usize>,
) -> Result<usize> {
    run_length_encode_by(on, input, out_values, out_lengths, op::equal)
}

/// [`run_length_encode`] where a run goes on while `eq(previous, item)`. That need not be an equivalence.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut firsts, mut lengths) = ([0; 2], [0; 2]);
/// run_length_encode_by(&Par, &[4, 5, 6, 9], &mut firsts, &mut lengths, |a, b| b == a + 1)?;
/// assert_eq!((firsts, lengths), ([4, 9], [3, 1]));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[scramjet_macros::algorithm]
pub fn run_length_encode_by<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out_values: impl Output<P::Space, Item = T>,
    out_lengths: impl Output<P::Space, Item = usize>,
    eq: impl Fn(T, T) -> bool + Plain,
) -> Result<usize> {
    if const { size_of::<T>() < size_of::<u32>() } {
        checked::run_lengths(on, input.into_range(), (out_values.into_range(), out_lengths.into_range()), eq)
    } else {
        reduce_by_key_by(on, input, constant(1), out_values, out_lengths, eq, op::plus)
    }
}

/// Writes the first index and the length of each run of two or more equal items, and gives the number of such runs.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut starts, mut lengths) = ([0; 2], [0; 2]);
/// assert_eq!(non_trivial_runs(&Par, b"abbcddd", &mut starts, &mut lengths)?, 2);
/// assert_eq!((starts, lengths), ([1, 4], [2, 3]));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "cub::DeviceRunLengthEncode::NonTrivialRuns", alias = "NonTrivialRuns")]
#[scramjet_macros::algorithm]
pub fn non_trivial_runs<P: Policy, T: Plain + PartialEq>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out_starts: impl Output<P::Space, Item = usize>,
    out_lengths: impl Output<P::Space, Item = usize>,
) -> Result<usize> {
    non_trivial_runs_by(on, input, out_starts, out_lengths, op::equal)
}

/// [`non_trivial_runs`] where a run goes on while `eq(previous, item)`, which may be asked twice about a pair.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut starts, mut lengths) = ([0; 1], [0; 1]);
/// non_trivial_runs_by(&Par, &[9, 4, 5, 6], &mut starts, &mut lengths, |a, b| b == a + 1)?;
/// assert_eq!((starts, lengths), ([1], [3]));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[scramjet_macros::algorithm]
pub fn non_trivial_runs_by<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out_starts: impl Output<P::Space, Item = usize>,
    out_lengths: impl Output<P::Space, Item = usize>,
    eq: impl Fn(T, T) -> bool + Plain,
) -> Result<usize> {
    /// Whether an item ends a run that it did not start; and its index if it starts one, beside its index anyway.
    #[inline]
    fn term((i, (starts, next_starts)): (usize, (bool, Option<bool>))) -> (bool, (usize, usize)) {
        (!starts && next_starts != Some(false), (if starts { i } else { 0 }, i))
    }
    #[inline]
    fn latest(a: (usize, usize), b: (usize, usize)) -> (usize, usize) {
        (a.0.max(b.0), b.1)
    }
    #[inline]
    fn with_length((first, last): (usize, usize)) -> (usize, usize) {
        (first, last - first + 1)
    }
    let (input, mut outputs) = (input.into_range(), (out_starts.into_range(), out_lengths.into_range()));
    if let Some(count) = checked::long_runs(on, &input, (&mut outputs.0, &mut outputs.1), eq)? {
        return Ok(count);
    }
    let (starts, out) = (WithPrevious(input).map(starts_run(eq)), zip_shortest(outputs).map_write(with_length));
    checked::select_folds(on, WithNext(starts).enumerate().map(term), size_of::<T>(), out, latest)
}

/// Writes each value as many times as its length says, in order, and gives the sum of the lengths.
///
/// Lengths may be 0. The work is shared by the items written, however uneven the runs are.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut text = [0; 5];
/// assert_eq!(run_length_decode(&Par, b"abc", &[3, 0, 2], &mut text)?, 5);
/// assert_eq!(&text, b"aaacc");
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if a length is negative, or their sum is too large for a `usize`.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit. Nothing is then written.
#[doc(alias = "cub::BlockRunLengthDecode", alias = "repeat_interleave")]
#[scramjet_macros::algorithm]
pub fn run_length_decode<P: Policy, T: Plain>(
    on: &P,
    values: impl Input<P::Space, Item = T>,
    lengths: impl Input<P::Space, Item: Integer>,
    out: impl Output<P::Space, Item = T>,
) -> Result<usize> {
    fn value<T>(value: T, _rank: usize) -> T {
        value
    }
    let (values, lengths) = (values.into_range(), lengths.into_range());
    checked::room(on, &values)?;
    let runs = zip((values, lengths));
    let run_bytes = item_bytes(&values) + item_bytes(&lengths);
    let lengths = lengths.take(runs.try_len()?).map(Steps::as_index);
    checked::expand(on, (values, lengths), run_bytes, out.into_range(), value)
}

pub(super) fn item_bytes<R: Range>(_: &R) -> usize {
    size_of::<R::Item>()
}
