//! Two ranges compared item by item.

use crate::base::combinator::spread;
use crate::range::{Input, Range, zip_shortest};
use crate::{Plain, Policy, Result, find_if_not, op};
use std::convert::identity;

/// The first position at which two ranges differ, up to the end of the shorter one. The search stops early.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(mismatch(&Par, &[4, 8, 1, 6], &[4, 8, 2])?, Some(2));
/// assert_eq!(mismatch(&Par, &[4, 8, 1, 6], &[4, 8])?, None);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::mismatch")]
#[scramjet_macros::algorithm]
pub fn mismatch<P: Policy, A: Plain + PartialEq<B>, B: Plain>(
    on: &P,
    left: impl Input<P::Space, Item = A>,
    right: impl Input<P::Space, Item = B>,
) -> Result<Option<usize>> {
    mismatch_by(on, left, right, op::equal)
}

/// The first position at which `eq` fails, up to the end of the shorter range.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(mismatch_by(&Par, b"ABc", &['a', 'b', 'x'], |a, b| a | 32 == b as u8)?, Some(2));
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::mismatch")]
#[scramjet_macros::algorithm]
pub fn mismatch_by<P: Policy, A: Plain, B: Plain>(
    on: &P,
    left: impl Input<P::Space, Item = A>,
    right: impl Input<P::Space, Item = B>,
    eq: impl Fn(A, B) -> bool + Plain,
) -> Result<Option<usize>> {
    let pairs = zip_shortest((left, right)).map(spread(eq));
    find_if_not(on, pairs, identity)
}

/// Whether two ranges have the same length and equal items. A range with no end takes the other's length.
///
/// ```
/// # use scramjet::prelude::*;
/// assert!(equal(&Par, &[1, 2, 3], 1..4)?);
/// assert!(!equal(&Par, &[1, 2, 3], 1..3)?);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::equal")]
#[scramjet_macros::algorithm]
pub fn equal<P: Policy, A: Plain + PartialEq<B>, B: Plain>(
    on: &P,
    left: impl Input<P::Space, Item = A>,
    right: impl Input<P::Space, Item = B>,
) -> Result<bool> {
    equal_by(on, left, right, op::equal)
}

/// [`equal`] with an equality of your own.
///
/// ```
/// # use scramjet::prelude::*;
/// assert!(equal_by(&Par, &[1.0, 2.0], &[1.01, 1.99], |a: f64, b| (a - b).abs() < 0.1)?);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::equal")]
#[scramjet_macros::algorithm]
pub fn equal_by<P: Policy, A: Plain, B: Plain>(
    on: &P,
    left: impl Input<P::Space, Item = A>,
    right: impl Input<P::Space, Item = B>,
    eq: impl Fn(A, B) -> bool + Plain,
) -> Result<bool> {
    let (left, right) = (left.into_range(), right.into_range());
    match (left.try_len(), right.try_len()) {
        (Ok(left_len), Ok(right_len)) if left_len != right_len => Ok(false),
        _ => Ok(mismatch_by(on, left, right, eq)?.is_none()),
    }
}
