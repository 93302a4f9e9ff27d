//! Reading and writing through indices.

use crate::range::{Input, Output, Range, zip};
use crate::{Integer, Plain, Policy, Result, checked, copy, transform_where};
use std::convert::identity;

/// Writes `input[indices[i]]` to `out[i]`. An index that is negative or too large panics.
///
/// On a GPU, millions of scattered indices into a large table of 4- or 8-byte items are faster this way than in a
/// [`copy`] of a [`permute`](Range::permute).
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = ['-'; 3];
/// gather(&Par, &[2, 0, 2], &['a', 'b', 'c'], &mut out)?;
/// assert_eq!(out, ['c', 'a', 'c']);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::gather")]
#[scramjet_macros::algorithm]
pub fn gather<P: Policy, T: Plain>(
    on: &P,
    indices: impl Input<P::Space, Item: Integer>,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
) -> Result<()> {
    checked::gather(on, input.into_range().permute(indices), out.into_range())
}

/// [`gather`] where `flags` is `true`. Elsewhere the index may be anything, and `out` stays as it is.
///
/// ```
/// # use scramjet::prelude::*;
/// let (indices, mut out) = ([1, -1, 0], ['-'; 3]);
/// gather_where(&Par, &indices, &[true, false, true], &['a', 'b'], &mut out)?;
/// assert_eq!(out, ['b', '-', 'a']);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::gather_if", alias = "gather_if")]
#[scramjet_macros::algorithm]
pub fn gather_where<P: Policy, T: Plain>(
    on: &P,
    indices: impl Input<P::Space, Item: Integer>,
    flags: impl Input<P::Space, Item = bool>,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
) -> Result<()> {
    transform_where(on, input.into_range().permute(indices), flags, out, identity)
}

/// Writes `input[i]` to `out[indices[i]]`. An index that is negative or too large panics.
///
/// Of several writes to one index, one wins whole in each stored column.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = ['-'; 3];
/// scatter(&Par, &['a', 'b'], &[2, 0], &mut out)?;
/// assert_eq!(out, ['b', '-', 'a']);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::scatter")]
#[scramjet_macros::algorithm]
pub fn scatter<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    indices: impl Input<P::Space, Item: Integer>,
    out: impl Output<P::Space, Item = T>,
) -> Result<()> {
    let (input, indices) = (input.into_range(), indices.into_range());
    let len = zip((input, indices)).try_len()?;
    copy(on, input.take(len), out.into_range().permute(indices))
}

/// [`scatter`] where `flags` is `true`. Elsewhere the input is not evaluated, and the index may be anything.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = ['-'; 3];
/// scatter_where(&Par, &['a', 'b'], &[-1, 1], &[false, true], &mut out)?;
/// assert_eq!(out, ['-', 'b', '-']);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::scatter_if", alias = "scatter_if")]
#[scramjet_macros::algorithm]
pub fn scatter_where<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    indices: impl Input<P::Space, Item: Integer>,
    flags: impl Input<P::Space, Item = bool>,
    out: impl Output<P::Space, Item = T>,
) -> Result<()> {
    let (input, indices, flags) = (input.into_range(), indices.into_range(), flags.into_range());
    let len = zip((input, indices, flags)).try_len()?;
    transform_where(on, input.take(len), flags, out.into_range().permute(indices), identity)
}
