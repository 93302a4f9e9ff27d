//! The items of a sorted range that another has too.

use crate::base::combinator::key_order;
use crate::range::{Input, Output, zip, zip_shortest};
use crate::{Ordered, Plain, Policy, Result, checked, op};
use scramjet_kernels::kernel::Keep;

const RULE: Keep<false, false, true> = Keep;

/// The items of a sorted range that another has too, in order. Gives their number.
///
/// An item that is `m` times in `left` and `n` times in `right` comes `min(m, n)` times: the first ones of `left`.
///
/// If a range is not sorted, which items are written is unspecified.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = Vector::with_capacity(&Par, 7)?;
/// set_intersection(&Par, &[1, 1, 1, 2], &[1, 1, 3], out.spare())?;
/// assert_eq!(out.to_vec()?, [1, 1]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::set_intersection")]
#[scramjet_macros::algorithm]
pub fn set_intersection<P: Policy, T: Ordered>(
    on: &P,
    left: impl Input<P::Space, Item = T>,
    right: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
) -> Result<usize> {
    set_intersection_by(on, left, right, out, op::less)
}

/// [`set_intersection`] of ranges that are sorted by `less`.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = Vector::with_capacity(&Par, 5)?;
/// set_intersection_by(&Par, &[9, 5, 5], &[5, 2], out.spare(), op::greater)?;
/// assert_eq!(out.to_vec()?, [5]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::set_intersection")]
#[scramjet_macros::algorithm]
pub fn set_intersection_by<P: Policy, T: Plain>(
    on: &P,
    left: impl Input<P::Space, Item = T>,
    right: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<usize> {
    checked::set_operation(on, left.into_range(), right.into_range(), out.into_range(), RULE, less)
}

/// [`set_intersection`] of ranges that are sorted on a key function.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = Vector::with_capacity(&Par, 4)?;
/// set_intersection_on(&Par, &[1, -2], &[2, 3], out.spare(), i32::abs)?;
/// assert_eq!(out.to_vec()?, [-2]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn set_intersection_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    left: impl Input<P::Space, Item = T>,
    right: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    key: impl Fn(T) -> K + Plain,
) -> Result<usize> {
    set_intersection_by(on, left, right, out, key_order(key))
}

/// [`set_intersection`] of keys, each of which takes its value along.
///
/// The right side needs no values, since none of them could be in the result.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut values = Vector::with_capacity(&Par, 4)?;
/// set_intersection_by_key(&Par, &[1, 2], &[2, 3], &['a', 'b'], discard(), values.spare())?;
/// assert_eq!(values.to_vec()?, ['b']);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::set_intersection_by_key")]
#[scramjet_macros::algorithm]
pub fn set_intersection_by_key<P: Policy, K: Ordered, V: Plain>(
    on: &P,
    left_keys: impl Input<P::Space, Item = K>,
    right_keys: impl Input<P::Space, Item = K>,
    left_values: impl Input<P::Space, Item = V>,
    out_keys: impl Output<P::Space, Item = K>,
    out_values: impl Output<P::Space, Item = V>,
) -> Result<usize> {
    set_intersection_by_key_by(on, left_keys, right_keys, left_values, out_keys, out_values, op::less)
}

/// [`set_intersection_by_key`] of keys that are sorted by `less`.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut values = Vector::with_capacity(&Par, 4)?;
/// let (left, right, out) = ([3, 2], [2, 1], values.spare());
/// set_intersection_by_key_by(&Par, &left, &right, &['a', 'b'], discard(), out, op::greater)?;
/// assert_eq!(values.to_vec()?, ['b']);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::set_intersection_by_key")]
#[scramjet_macros::algorithm]
pub fn set_intersection_by_key_by<P: Policy, K: Plain, V: Plain>(
    on: &P,
    left_keys: impl Input<P::Space, Item = K>,
    right_keys: impl Input<P::Space, Item = K>,
    left_values: impl Input<P::Space, Item = V>,
    out_keys: impl Output<P::Space, Item = K>,
    out_values: impl Output<P::Space, Item = V>,
    less: impl Fn(K, K) -> bool + Plain,
) -> Result<usize> {
    let (left, out) = (zip((left_keys, left_values)), zip_shortest((out_keys, out_values)));
    checked::set_operation_on_left(on, left, right_keys.into_range(), out, RULE, less)
}
