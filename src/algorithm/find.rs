//! Searches from the front, which stop early.

use crate::base::combinator::{equal_to, not};
use crate::range::{Input, Range};
use crate::{Plain, Policy, Result, checked};

/// The first position of an item that equals `value`.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(find(&Par, &[4, 8, 8], 8)?, Some(1));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::find")]
#[scramjet_macros::algorithm]
pub fn find<P: Policy, T: Plain + PartialEq>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    value: T,
) -> Result<Option<usize>> {
    find_if(on, input, equal_to(value))
}

/// The first position at which `pred` holds. The search stops early, but some later items may be evaluated too.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(find_if(&Par, 0..u64::MAX >> 20, |x| x > 0 && x % 77 == 0)?, Some(77));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::find_if")]
#[doc(alias = "cub::DeviceFind::FindIf")]
#[scramjet_macros::algorithm]
pub fn find_if<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    pred: impl Fn(T) -> bool + Plain,
) -> Result<Option<usize>> {
    checked::find(on, input.into_range().map(pred))
}

/// The first position at which `pred` fails. It stops early, as [`find_if`] does.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(find_if_not(&Par, &[2, 4, 5, 6], |x| x % 2 == 0)?, Some(2));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::find_if_not")]
#[scramjet_macros::algorithm]
pub fn find_if_not<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    pred: impl Fn(T) -> bool + Plain,
) -> Result<Option<usize>> {
    find_if(on, input, not(pred))
}

/// Whether `pred` holds for every item, as it does if there are none. It stops early, as [`find_if`] does.
///
/// ```
/// # use scramjet::prelude::*;
/// assert!(all_of(&Par, &[2, 4], |x| x % 2 == 0)?);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::all_of")]
#[scramjet_macros::algorithm]
pub fn all_of<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    pred: impl Fn(T) -> bool + Plain,
) -> Result<bool> {
    Ok(find_if_not(on, input, pred)?.is_none())
}

/// Whether `pred` holds for some item. It stops early, as [`find_if`] does.
///
/// ```
/// # use scramjet::prelude::*;
/// assert!(any_of(&Par, &[1.0, f32::NAN], f32::is_nan)?);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::any_of")]
#[scramjet_macros::algorithm]
pub fn any_of<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    pred: impl Fn(T) -> bool + Plain,
) -> Result<bool> {
    Ok(find_if(on, input, pred)?.is_some())
}

/// Whether `pred` holds for no item. It stops early, as [`find_if`] does.
///
/// ```
/// # use scramjet::prelude::*;
/// assert!(none_of(&Par, &[1, 2], |x| x < 0)?);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::none_of")]
#[scramjet_macros::algorithm]
pub fn none_of<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    pred: impl Fn(T) -> bool + Plain,
) -> Result<bool> {
    Ok(find_if(on, input, pred)?.is_none())
}
