//! The items that fail a test.

use super::select::keep_if;
use crate::base::combinator::{equal_to, not};
use crate::checked::{self, Flow};
use crate::range::{InOut, Input, Output, Range};
use crate::{Plain, Policy, Result, copy_if, copy_where};
use std::ops::Not;

/// Moves the items that do not equal `value` to the front, in order, and gives their number.
///
/// The slots after them hold unspecified items.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut numbers = Vector::from_slice(&Par, &[0, 5, 0, 7])?;
/// let n = remove(&Par, &mut numbers, 0)?;
/// numbers.truncate(n);
/// assert_eq!(numbers.to_vec()?, [5, 7]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::remove")]
#[scramjet_macros::algorithm]
pub fn remove<P: Policy, T: Plain + PartialEq>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    value: T,
) -> Result<usize> {
    remove_if(on, data, equal_to(value))
}

/// [`remove`] of the items for which `pred` holds. `pred` is called once for each item.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut numbers = [-1, 5, -2, 7];
/// let n = remove_if(&Par, &mut numbers, |x| x < 0)?;
/// assert_eq!(numbers[..n], [5, 7]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::remove_if")]
#[scramjet_macros::algorithm]
pub fn remove_if<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    pred: impl Fn(T) -> bool + Plain,
) -> Result<usize> {
    checked::select(on, Flow::in_place(data).map(keep_if(not(pred))))
}

/// [`remove`] of the items where `flags` is `true`.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut numbers = [1, 2, 3];
/// let n = remove_where(&Par, &mut numbers, &[true, false, false])?;
/// assert_eq!(numbers[..n], [2, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::remove_if", alias = "remove_if")]
#[scramjet_macros::algorithm]
pub fn remove_where<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    flags: impl Input<P::Space, Item = bool>,
) -> Result<usize> {
    checked::select(on, Flow::in_place(data).stenciled(flags.into_range().map(bool::not)))
}

/// Writes the items that do not equal `value`, in order, and gives their number.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [9; 2];
/// remove_copy(&Par, &[0, 5, 0, 7], &mut out, 0)?;
/// assert_eq!(out, [5, 7]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::remove_copy")]
#[scramjet_macros::algorithm]
pub fn remove_copy<P: Policy, T: Plain + PartialEq>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    value: T,
) -> Result<usize> {
    remove_copy_if(on, input, out, equal_to(value))
}

/// [`copy_if`] of the items for which `pred` fails.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [9; 2];
/// remove_copy_if(&Par, &[-1, 5, -2, 7], &mut out, |x| x < 0)?;
/// assert_eq!(out, [5, 7]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::remove_copy_if")]
#[scramjet_macros::algorithm]
pub fn remove_copy_if<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    pred: impl Fn(T) -> bool + Plain,
) -> Result<usize> {
    copy_if(on, input, out, not(pred))
}

/// [`copy_where`] of the items where `flags` is `false`.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [9; 2];
/// remove_copy_where(&Par, &[1, 2, 3], &[true, false, false], &mut out)?;
/// assert_eq!(out, [2, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::remove_copy_if", alias = "remove_copy_if")]
#[scramjet_macros::algorithm]
pub fn remove_copy_where<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    flags: impl Input<P::Space, Item = bool>,
    out: impl Output<P::Space, Item = T>,
) -> Result<usize> {
    copy_where(on, input, flags.into_range().map(bool::not), out)
}
