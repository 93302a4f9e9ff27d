//! Items split in two by a test, keeping their order.

use crate::base::combinator::not;
use crate::range::{InOut, Input, Output, Range, zip};
use crate::{Plain, Policy, Result, Vector, checked, copy, find_if_not, is_sorted_on};

/// Moves the items for which `pred` holds before the others, stably, and gives their number.
///
/// `pred` is called once for each item; if it panics, the data is unchanged. The call takes scratch for one copy of the
/// data.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut numbers = [1, 2, 3, 4, 5];
/// assert_eq!(partition(&Par, &mut numbers, |x| x % 2 == 0)?, 2);
/// assert_eq!(numbers, [2, 4, 1, 3, 5]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
#[doc(alias = "thrust::partition", alias = "thrust::stable_partition", alias = "stable_partition")]
#[scramjet_macros::algorithm]
pub fn partition<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    pred: impl Fn(T) -> bool + Plain,
) -> Result<usize> {
    let data = data.into_range();
    write_back(on, checked::partition_to_ends(on, (&data).map(flagged(pred)))?, data)
}

/// [`partition`] that puts first the items where `flags` is `true`.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut letters = ['a', 'b', 'c'];
/// assert_eq!(partition_where(&Par, &mut letters, &[false, false, true])?, 1);
/// assert_eq!(letters, ['c', 'a', 'b']);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
#[doc(alias = "thrust::partition", alias = "thrust::stable_partition", alias = "stable_partition")]
#[scramjet_macros::algorithm]
pub fn partition_where<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    flags: impl Input<P::Space, Item = bool>,
) -> Result<usize> {
    let data = data.into_range();
    write_back(on, checked::partition_to_ends(on, zip((flags, &data)))?, data)
}

/// Writes the items for which `pred` holds to `out_true` and the others to `out_false`, in order. Gives both numbers.
///
/// `pred` is called once for each item.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut evens, mut odds) = ([0; 2], [0; 3]);
/// assert_eq!(partition_copy(&Par, 1..6, &mut evens, &mut odds, |x| x % 2 == 0)?, (2, 3));
/// assert_eq!((evens, odds), ([2, 4], [1, 3, 5]));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::partition_copy", alias = "thrust::stable_partition_copy")]
#[doc(alias = "stable_partition_copy")]
#[scramjet_macros::algorithm]
pub fn partition_copy<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out_true: impl Output<P::Space, Item = T>,
    out_false: impl Output<P::Space, Item = T>,
    pred: impl Fn(T) -> bool + Plain,
) -> Result<(usize, usize)> {
    checked::partition(on, input.into_range().map(flagged(pred)), out_true.into_range(), out_false.into_range())
}

/// [`partition_copy`] by a range of flags.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut yes, mut no) = ([0; 1], [0; 2]);
/// partition_copy_where(&Par, 1..4, &[false, true, false], &mut yes, &mut no)?;
/// assert_eq!((yes, no), ([2], [1, 3]));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::partition_copy", alias = "thrust::stable_partition_copy")]
#[doc(alias = "stable_partition_copy")]
#[doc(alias = "cub::DevicePartition::Flagged")]
#[scramjet_macros::algorithm]
pub fn partition_copy_where<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    flags: impl Input<P::Space, Item = bool>,
    out_true: impl Output<P::Space, Item = T>,
    out_false: impl Output<P::Space, Item = T>,
) -> Result<(usize, usize)> {
    checked::partition(on, zip((flags, input)), out_true.into_range(), out_false.into_range())
}

/// The number of items at the front for which `pred` holds. They are all read, so the range need not be partitioned.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(partition_point(&Par, &[2, 4, 1, 3], |x| x % 2 == 0)?, 2);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::partition_point")]
#[scramjet_macros::algorithm]
pub fn partition_point<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    pred: impl Fn(T) -> bool + Plain,
) -> Result<usize> {
    let input = input.into_range();
    find_if_not(on, input, pred)?.map_or_else(|| input.try_len(), Ok)
}

/// Whether all items for which `pred` holds come before all the others. `pred` may be called twice for an item.
///
/// ```
/// # use scramjet::prelude::*;
/// assert!(is_partitioned(&Par, &[2, 4, 1, 3], |x| x % 2 == 0)?);
/// assert!(!is_partitioned(&Par, &[2, 1, 4], |x| x % 2 == 0)?);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::is_partitioned")]
#[scramjet_macros::algorithm]
pub fn is_partitioned<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    pred: impl Fn(T) -> bool + Plain,
) -> Result<bool> {
    is_sorted_on(on, input, not(pred))
}

fn flagged<T: Plain>(pred: impl Fn(T) -> bool + Plain) -> impl Fn(T) -> (bool, T) + Plain {
    move |item| (pred(item), item)
}

#[track_caller]
fn write_back<P: Policy, T: Plain>(
    on: &P,
    (ends, front): (Vector<T, P::Space>, usize),
    data: impl Output<P::Space, Item = T>,
) -> Result<usize> {
    copy(on, ends.slice(..front).chain(ends.slice(front..).rev()), data)?;
    Ok(front)
}
