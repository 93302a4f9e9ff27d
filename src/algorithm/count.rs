//! How many items pass a test.

use crate::base::combinator::{equal_to, starts_run};
use crate::range::{Input, Range, WithPrevious};
use crate::{Plain, Policy, Result, op, reduce};

/// The number of items that equal `value`.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(count(&Par, b"banana", b'a')?, 3);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::count")]
#[scramjet_macros::algorithm]
pub fn count<P: Policy, T: Plain + PartialEq>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    value: T,
) -> Result<usize> {
    count_if(on, input, equal_to(value))
}

/// The number of items for which `pred` holds. `pred` is called once for each item.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(count_if(&Par, 0..100, |x| x % 7 == 0)?, 15);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::count_if")]
#[scramjet_macros::algorithm]
pub fn count_if<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    pred: impl Fn(T) -> bool + Plain,
) -> Result<usize> {
    reduce(on, input.into_range().map(pred).map(usize::from), 0, usize::wrapping_add)
}

/// The number of runs of adjacent equal items: how many [`unique`](crate::unique) would keep.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(unique_count(&Par, &[4, 4, 1, 4])?, 3);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::unique_count")]
#[scramjet_macros::algorithm]
pub fn unique_count<P: Policy, T: Plain + PartialEq>(on: &P, input: impl Input<P::Space, Item = T>) -> Result<usize> {
    unique_count_by(on, input, op::equal)
}

/// [`unique_count`] with the runs of [`unique_by`](crate::unique_by).
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(unique_count_by(&Par, &[11, 19, 20], |a, b| a / 10 == b / 10)?, 2);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::unique_count")]
#[scramjet_macros::algorithm]
pub fn unique_count_by<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    eq: impl Fn(T, T) -> bool + Plain,
) -> Result<usize> {
    count_if(on, WithPrevious(input.into_range()), starts_run(eq))
}
