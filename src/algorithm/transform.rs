//! A function applied to each item.

use crate::base::combinator::spread;
use crate::checked::{self, Flow};
use crate::range::{InOut, Input, Output};
use crate::{Plain, Policy, Result};
use scramjet_kernels::range::Flagged;

/// Writes `f(item)` to the same index of `out`. `f` is called once for each item, in any order.
///
/// For several inputs or outputs, [`zip`](crate::zip) them.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut sums = [0; 2];
/// transform(&Par, zip((&[1, 2], &[10, 20])), &mut sums, |(a, b)| a + b)?;
/// assert_eq!(sums, [11, 22]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::transform", alias = "thrust::transform_n", alias = "transform_n")]
#[doc(alias = "cub::DeviceTransform::Transform", alias = "cub::DeviceTransform::TransformStableArgumentAddresses")]
#[scramjet_macros::algorithm]
pub fn transform<P: Policy, T: Plain, U: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = U>,
    f: impl Fn(T) -> U + Plain,
) -> Result<()> {
    checked::for_each(on, Flow::new(input, out).map(f))
}

/// Replaces each item with `f(item)`.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut numbers = [1, -2, 3];
/// transform_in_place(&Par, &mut numbers, i32::abs)?;
/// assert_eq!(numbers, [1, 2, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::transform")]
#[scramjet_macros::algorithm]
pub fn transform_in_place<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    f: impl Fn(T) -> T + Plain,
) -> Result<()> {
    checked::for_each(on, Flow::in_place(data).map(f))
}

/// Replaces each item of `data` with `f(input[i], data[i])`.
///
/// ```
/// # use scramjet::prelude::*;
/// let (a, x, mut y) = (2.0, [1.0, 2.0], [10.0, 20.0]);
/// transform_in_place_with(&Par, &x, &mut y, move |x, y| a * x + y)?;
/// assert_eq!(y, [12.0, 24.0]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::transform")]
#[scramjet_macros::algorithm]
pub fn transform_in_place_with<P: Policy, T: Plain, U: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    data: impl InOut<P::Space, Item = U>,
    f: impl Fn(T, U) -> U + Plain,
) -> Result<()> {
    checked::for_each(on, Flow::in_place(data).beside(input.into_range()).map(spread(f)))
}

/// [`transform`] of the items for which `pred` holds. The other slots of `out` stay as they are.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [0; 3];
/// transform_if(&Par, &[4, 0, 3], &mut out, |x| 12 / x, |x| x != 0)?;
/// assert_eq!(out, [3, 0, 4]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::transform_if", alias = "thrust::transform_if_n", alias = "transform_if_n")]
#[doc(alias = "cub::DeviceTransform::TransformIf")]
#[scramjet_macros::algorithm]
pub fn transform_if<P: Policy, T: Plain, U: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = U>,
    f: impl Fn(T) -> U + Plain,
    pred: impl Fn(T) -> bool + Plain,
) -> Result<()> {
    checked::for_each(on, Flow::new(input, out).map(guarded(f, pred)).optional())
}

/// [`transform`] where `flags` is `true`. Elsewhere the input is not evaluated, and `out` stays as it is.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [0; 3];
/// transform_where(&Par, &[4, 0, 3], &[true, false, true], &mut out, |x| 12 / x)?;
/// assert_eq!(out, [3, 0, 4]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::transform_if", alias = "transform_if")]
#[scramjet_macros::algorithm]
pub fn transform_where<P: Policy, T: Plain, U: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    flags: impl Input<P::Space, Item = bool>,
    out: impl Output<P::Space, Item = U>,
    f: impl Fn(T) -> U + Plain,
) -> Result<()> {
    checked::for_each(on, Flow::new(input, out).map(f).stenciled(flags.into_range()).map(Flagged::kept).optional())
}

pub(super) fn guarded<T: Plain, U>(
    f: impl Fn(T) -> U + Plain,
    pred: impl Fn(T) -> bool + Plain,
) -> impl Fn(T) -> Option<U> + Plain {
    move |item| pred(item).then(|| f(item))
}
