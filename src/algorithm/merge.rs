//! Two sorted ranges into one.

use crate::base::combinator::{key_order, on_keys};
use crate::range::{Input, Output, zip, zip_shortest};
use crate::{Ordered, Plain, Policy, Result, checked, op};

/// Writes the items of two sorted ranges in sorted order. Of equal items, those of `left` come first.
///
/// If a range is not sorted, every slot still gets one of the items, but which one is unspecified.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [0; 5];
/// merge(&Par, &[1, 3, 3], &[0, 4], &mut out)?;
/// assert_eq!(out, [0, 1, 3, 3, 4]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::merge")]
#[scramjet_macros::algorithm]
pub fn merge<P: Policy, T: Ordered>(
    on: &P,
    left: impl Input<P::Space, Item = T>,
    right: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
) -> Result<()> {
    merge_by(on, left, right, out, op::less)
}

/// [`merge`] of ranges that are sorted by `less`.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [0; 4];
/// merge_by(&Par, &[9, 5], &[7, 2], &mut out, op::greater)?;
/// assert_eq!(out, [9, 7, 5, 2]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::merge")]
#[doc(alias = "cub::DeviceMerge::MergeKeys")]
#[scramjet_macros::algorithm]
pub fn merge_by<P: Policy, T: Plain>(
    on: &P,
    left: impl Input<P::Space, Item = T>,
    right: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<()> {
    checked::merge(on, left.into_range(), right.into_range(), out.into_range(), less)
}

/// [`merge`] of ranges that are sorted on a key function.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [0; 4];
/// merge_on(&Par, &[-1, 3], &[1, -2], &mut out, i32::abs)?;
/// assert_eq!(out, [-1, 1, -2, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn merge_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    left: impl Input<P::Space, Item = T>,
    right: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    key: impl Fn(T) -> K + Plain,
) -> Result<()> {
    merge_by(on, left, right, out, key_order(key))
}

/// [`merge`] of keys, each of which takes its value along.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut keys, mut values) = ([0; 6], [0; 6]);
/// merge_by_key(&Par, &[1, 3, 3], &[0, 3, 4], counting(0), counting(100), &mut keys, &mut values)?;
/// assert_eq!(keys, [0, 1, 3, 3, 3, 4]);
/// assert_eq!(values, [100, 0, 1, 2, 101, 102]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::merge_by_key")]
#[scramjet_macros::algorithm]
pub fn merge_by_key<P: Policy, K: Ordered, V: Plain>(
    on: &P,
    left_keys: impl Input<P::Space, Item = K>,
    right_keys: impl Input<P::Space, Item = K>,
    left_values: impl Input<P::Space, Item = V>,
    right_values: impl Input<P::Space, Item = V>,
    out_keys: impl Output<P::Space, Item = K>,
    out_values: impl Output<P::Space, Item = V>,
) -> Result<()> {
    merge_by_key_by(on, left_keys, right_keys, left_values, right_values, out_keys, out_values, op::less)
}

/// [`merge_by_key`] of keys that are sorted by `less`.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut values = [0; 5];
/// merge_by_key_by(&Par, &[9, 5, 5], &[5, 2], counting(0), counting(100), discard(), &mut values, op::greater)?;
/// assert_eq!(values, [0, 1, 2, 100, 101]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::merge_by_key")]
#[allow(clippy::too_many_arguments)]
#[doc(alias = "cub::DeviceMerge::MergePairs")]
#[scramjet_macros::algorithm]
pub fn merge_by_key_by<P: Policy, K: Plain, V: Plain>(
    on: &P,
    left_keys: impl Input<P::Space, Item = K>,
    right_keys: impl Input<P::Space, Item = K>,
    left_values: impl Input<P::Space, Item = V>,
    right_values: impl Input<P::Space, Item = V>,
    out_keys: impl Output<P::Space, Item = K>,
    out_values: impl Output<P::Space, Item = V>,
    less: impl Fn(K, K) -> bool + Plain,
) -> Result<()> {
    let (left, right) = (zip((left_keys, left_values)), zip((right_keys, right_values)));
    merge_by(on, left, right, zip_shortest((out_keys, out_values)), on_keys(less))
}
