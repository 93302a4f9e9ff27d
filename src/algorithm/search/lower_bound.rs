//! The first place at which a needle could go.

use super::{each, one, position};
use crate::range::{Input, Output};
use crate::{Ordered, Plain, Policy, Result, op};

/// How many items of a sorted range come before `needle`: the first place at which it could be inserted.
///
/// If the range is not sorted, the result is some position up to its length, and may differ between policies. That goes
/// for every binary search.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(lower_bound(&Par, &[1, 3, 3, 8], 3)?, 1);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if `sorted` has no end.
#[doc(alias = "thrust::lower_bound")]
#[scramjet_macros::algorithm]
pub fn lower_bound<P: Policy, T: Ordered>(on: &P, sorted: impl Input<P::Space, Item = T>, needle: T) -> Result<usize> {
    lower_bound_by(on, sorted, needle, op::less)
}

/// [`lower_bound`] by `less(item, needle)`, which holds for the leading items. The needle may be of another type.
///
/// ```
/// # use scramjet::prelude::*;
/// let records = [(1, 'a'), (2, 'b'), (2, 'c'), (4, 'd')];
/// assert_eq!(lower_bound_by(&Par, &records, 2, |record, id| record.0 < id)?, 1);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if `sorted` has no end.
#[doc(alias = "thrust::lower_bound")]
#[scramjet_macros::algorithm]
pub fn lower_bound_by<P: Policy, T: Plain, N: Plain>(
    on: &P,
    sorted: impl Input<P::Space, Item = T>,
    needle: N,
    less: impl Fn(T, N) -> bool + Plain,
) -> Result<usize> {
    one(on, sorted.into_range(), needle, less, position)
}

/// Writes the [`lower_bound`] of each needle. The needles may come in any order.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut places = [0; 3];
/// lower_bound_each(&Par, &[1, 3, 3, 8], &[9, 3, 0], &mut places)?;
/// assert_eq!(places, [4, 1, 0]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if there are more needles than slots.
/// [`Unbounded`](crate::Error::Unbounded) if `sorted` has no end, or neither the needles nor the output have one.
#[doc(alias = "thrust::lower_bound")]
#[doc(alias = "cub::DeviceFind::LowerBound", alias = "LowerBoundSortedValues")]
#[doc(alias = "cub::DeviceFind::LowerBoundSortedValues")]
#[scramjet_macros::algorithm]
pub fn lower_bound_each<P: Policy, T: Ordered>(
    on: &P,
    sorted: impl Input<P::Space, Item = T>,
    needles: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = usize>,
) -> Result<()> {
    lower_bound_each_by(on, sorted, needles, out, op::less)
}

/// Writes the [`lower_bound_by`] of each needle.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut places = [0; 2];
/// lower_bound_each_by(&Par, &[8, 3, 3, 1], &[3, 2], &mut places, op::greater)?;
/// assert_eq!(places, [1, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if there are more needles than slots.
/// [`Unbounded`](crate::Error::Unbounded) if `sorted` has no end, or neither the needles nor the output have one.
#[doc(alias = "thrust::lower_bound")]
#[scramjet_macros::algorithm]
pub fn lower_bound_each_by<P: Policy, T: Plain, N: Plain>(
    on: &P,
    sorted: impl Input<P::Space, Item = T>,
    needles: impl Input<P::Space, Item = N>,
    out: impl Output<P::Space, Item = usize>,
    less: impl Fn(T, N) -> bool + Plain,
) -> Result<()> {
    each(on, sorted.into_range(), needles.into_range(), out.into_range(), less, position)
}
