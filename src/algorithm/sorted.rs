//! Whether items are in order.

use crate::base::combinator::flipped;
use crate::range::{Input, Range};
use crate::{Ordered, Plain, Policy, Result, adjacent_find_by, op};

/// Whether no item comes before the previous one in the default order. It stops early.
///
/// ```
/// # use scramjet::prelude::*;
/// assert!(is_sorted(&Par, &[1.0, 1.0, f32::NAN])?);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::is_sorted")]
#[scramjet_macros::algorithm]
pub fn is_sorted<P: Policy, T: Ordered>(on: &P, input: impl Input<P::Space, Item = T>) -> Result<bool> {
    is_sorted_by(on, input, op::less)
}

/// [`is_sorted`] by `less`.
///
/// ```
/// # use scramjet::prelude::*;
/// assert!(is_sorted_by(&Par, &[3, 3, 1], op::greater)?);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::is_sorted")]
#[scramjet_macros::algorithm]
pub fn is_sorted_by<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<bool> {
    Ok(adjacent_find_by(on, input, flipped(less))?.is_none())
}

/// [`is_sorted`] on a key function.
///
/// ```
/// # use scramjet::prelude::*;
/// assert!(is_sorted_on(&Par, &[1, -2, 3], i32::abs)?);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn is_sorted_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    key: impl Fn(T) -> K + Plain,
) -> Result<bool> {
    is_sorted(on, input.into_range().map(key))
}

/// The length of the longest sorted prefix. It stops early.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(is_sorted_until(&Par, &[1, 2, 2, 0, 5])?, 3);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::is_sorted_until")]
#[scramjet_macros::algorithm]
pub fn is_sorted_until<P: Policy, T: Ordered>(on: &P, input: impl Input<P::Space, Item = T>) -> Result<usize> {
    is_sorted_until_by(on, input, op::less)
}

/// [`is_sorted_until`] by `less`.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(is_sorted_until_by(&Par, &[5, 2, 3], op::greater)?, 2);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::is_sorted_until")]
#[scramjet_macros::algorithm]
pub fn is_sorted_until_by<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<usize> {
    let input = input.into_range();
    adjacent_find_by(on, input, flipped(less))?.map_or_else(|| input.try_len(), |last| Ok(last + 1))
}

/// [`is_sorted_until`] on a key function.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(is_sorted_until_on(&Par, &[1, -2, 0], i32::abs)?, 2);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn is_sorted_until_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    key: impl Fn(T) -> K + Plain,
) -> Result<usize> {
    is_sorted_until(on, input.into_range().map(key))
}
