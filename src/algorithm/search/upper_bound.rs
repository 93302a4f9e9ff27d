//! The last place at which a needle could go.

use super::{each, not_after, one, position};
use crate::range::{Input, Output};
use crate::{Ordered, Plain, Policy, Result, op};

/// How many items of a sorted range do not come after `needle`: the last place at which it could be inserted.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(upper_bound(&Par, &[1, 3, 3, 8], 3)?, 3);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if `sorted` has no end.
#[doc(alias = "thrust::upper_bound")]
#[scramjet_macros::algorithm]
pub fn upper_bound<P: Policy, T: Ordered>(on: &P, sorted: impl Input<P::Space, Item = T>, needle: T) -> Result<usize> {
    upper_bound_by(on, sorted, needle, op::less)
}

/// [`upper_bound`] by `less(needle, item)`, which holds for the trailing items. The needle may be of another type.
///
/// ```
/// # use scramjet::prelude::*;
/// let records = [(1, 'a'), (2, 'b'), (2, 'c'), (4, 'd')];
/// assert_eq!(upper_bound_by(&Par, &records, 2, |id, record| id < record.0)?, 3);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if `sorted` has no end.
#[doc(alias = "thrust::upper_bound")]
#[scramjet_macros::algorithm]
pub fn upper_bound_by<P: Policy, T: Plain, N: Plain>(
    on: &P,
    sorted: impl Input<P::Space, Item = T>,
    needle: N,
    less: impl Fn(N, T) -> bool + Plain,
) -> Result<usize> {
    one(on, sorted.into_range(), needle, not_after(less), position)
}

/// Writes the [`upper_bound`] of each needle. The needles may come in any order.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut ends = [0; 4];
/// upper_bound_each(&Par, &[0, 2, 2, 3], counting(0), &mut ends)?;
/// assert_eq!(ends, [1, 1, 3, 4]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if there are more needles than slots.
/// [`Unbounded`](crate::Error::Unbounded) if `sorted` has no end, or neither the needles nor the output have one.
#[doc(alias = "thrust::upper_bound")]
#[doc(alias = "cub::DeviceFind::UpperBound", alias = "UpperBoundSortedValues")]
#[doc(alias = "cub::DeviceFind::UpperBoundSortedValues")]
#[scramjet_macros::algorithm]
pub fn upper_bound_each<P: Policy, T: Ordered>(
    on: &P,
    sorted: impl Input<P::Space, Item = T>,
    needles: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = usize>,
) -> Result<()> {
    upper_bound_each_by(on, sorted, needles, out, op::less)
}

/// Writes the [`upper_bound_by`] of each needle.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut places = [0; 2];
/// upper_bound_each_by(&Par, &[8, 3, 3, 1], &[3, 9], &mut places, op::greater)?;
/// assert_eq!(places, [3, 0]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if there are more needles than slots.
/// [`Unbounded`](crate::Error::Unbounded) if `sorted` has no end, or neither the needles nor the output have one.
#[doc(alias = "thrust::upper_bound")]
#[scramjet_macros::algorithm]
pub fn upper_bound_each_by<P: Policy, T: Plain, N: Plain>(
    on: &P,
    sorted: impl Input<P::Space, Item = T>,
    needles: impl Input<P::Space, Item = N>,
    out: impl Output<P::Space, Item = usize>,
    less: impl Fn(N, T) -> bool + Plain,
) -> Result<()> {
    each(on, sorted.into_range(), needles.into_range(), out.into_range(), not_after(less), position)
}
