//! One value in the stead of some items.

use super::transform::guarded;
use crate::base::combinator::equal_to;
use crate::checked::{self, Flow};
use crate::range::{InOut, Input, Output, Range};
use crate::{Plain, Policy, Result, transform};
use scramjet_kernels::range::Flagged;
use std::ops::Not;

/// Replaces each item that equals `old` with `new`.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut numbers = [1, -1, 3];
/// replace(&Par, &mut numbers, -1, 0)?;
/// assert_eq!(numbers, [1, 0, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::replace")]
#[scramjet_macros::algorithm]
pub fn replace<P: Policy, T: Plain + PartialEq>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    old: T,
    new: T,
) -> Result<()> {
    replace_if(on, data, new, equal_to(old))
}

/// Replaces each item for which `pred` holds with `new`. The others are not written.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut numbers = [1.0, f32::NAN];
/// replace_if(&Par, &mut numbers, 0.0, f32::is_nan)?;
/// assert_eq!(numbers, [1.0, 0.0]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::replace_if")]
#[scramjet_macros::algorithm]
pub fn replace_if<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    new: T,
    pred: impl Fn(T) -> bool + Plain,
) -> Result<()> {
    checked::for_each(on, Flow::in_place(data).map(guarded(always(new), pred)).optional())
}

/// Replaces each item where `flags` is `true` with `new`. The others are not written.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut numbers = [1, 2, 3];
/// replace_where(&Par, &mut numbers, &[true, false, true], 0)?;
/// assert_eq!(numbers, [0, 2, 0]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::replace_if", alias = "replace_if")]
#[scramjet_macros::algorithm]
pub fn replace_where<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    flags: impl Input<P::Space, Item = bool>,
    new: T,
) -> Result<()> {
    let replacements = Flow::in_place(data).map(always(new)).stenciled(flags.into_range());
    checked::for_each(on, replacements.map(Flagged::kept).optional())
}

/// Writes each item to `out`, or `new` if it equals `old`.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [9; 3];
/// replace_copy(&Par, &[1, -1, 3], &mut out, -1, 0)?;
/// assert_eq!(out, [1, 0, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::replace_copy")]
#[scramjet_macros::algorithm]
pub fn replace_copy<P: Policy, T: Plain + PartialEq>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    old: T,
    new: T,
) -> Result<()> {
    replace_copy_if(on, input, out, new, equal_to(old))
}

/// Writes each item to `out`, or `new` if `pred` holds for it.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [9; 3];
/// replace_copy_if(&Par, &[1, -2, 3], &mut out, 0, |x| x < 0)?;
/// assert_eq!(out, [1, 0, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::replace_copy_if")]
#[scramjet_macros::algorithm]
pub fn replace_copy_if<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    new: T,
    pred: impl Fn(T) -> bool + Plain,
) -> Result<()> {
    transform(on, input, out, replacing(new, pred))
}

/// Writes each item to `out`, or `new` where `flags` is `true`. There a lazy input is not evaluated.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [9; 3];
/// replace_copy_where(&Par, &[1, 2, 3], &[false, true, false], &mut out, 0)?;
/// assert_eq!(out, [1, 0, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::replace_copy_if", alias = "replace_copy_if")]
#[scramjet_macros::algorithm]
pub fn replace_copy_where<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    flags: impl Input<P::Space, Item = bool>,
    out: impl Output<P::Space, Item = T>,
    new: T,
) -> Result<()> {
    checked::for_each(on, Flow::new(input, out).stenciled(flags.into_range().map(bool::not)).map(kept_or(new)))
}

fn always<T: Plain>(new: T) -> impl Fn(T) -> T + Plain {
    move |_| new
}

fn replacing<T: Plain>(new: T, pred: impl Fn(T) -> bool + Plain) -> impl Fn(T) -> T + Plain {
    move |item| if pred(item) { new } else { item }
}

fn kept_or<T: Plain>(new: T) -> impl Fn(Flagged<T>) -> T + Plain {
    move |choice| choice.kept().unwrap_or(new)
}
