//! The items that tie with a needle.

use super::{each, one};
use crate::range::sealed::Readable;
use crate::range::{Input, Output, Range};
use crate::{Ordered, Plain, Policy, Result, op};
use scramjet_kernels::thread::path::gallop;

/// The [`lower_bound`](crate::lower_bound) and the [`upper_bound`](crate::upper_bound) of `needle`.
///
/// The first is never above the second, even if the range is not sorted.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(equal_range(&Par, &[1, 3, 3, 8], 3)?, (1, 3));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if `sorted` has no end.
#[doc(alias = "thrust::equal_range")]
#[scramjet_macros::algorithm]
pub fn equal_range<P: Policy, T: Ordered>(
    on: &P,
    sorted: impl Input<P::Space, Item = T>,
    needle: T,
) -> Result<(usize, usize)> {
    equal_range_by(on, sorted, needle, op::less)
}

/// [`equal_range`] in a range that is sorted by `less`.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(equal_range_by(&Par, &[11, 25, 29, 47], 20, |a, b| a / 10 < b / 10)?, (1, 3));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if `sorted` has no end.
#[doc(alias = "thrust::equal_range")]
#[scramjet_macros::algorithm]
pub fn equal_range_by<P: Policy, T: Plain>(
    on: &P,
    sorted: impl Input<P::Space, Item = T>,
    needle: T,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<(usize, usize)> {
    let sorted = sorted.into_range();
    one(on, sorted, needle, less, bounds(sorted, sorted.try_len()?, less))
}

/// Writes the [`equal_range`] of each needle. The needles may come in any order.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut starts, mut ends) = ([0; 2], [0; 2]);
/// equal_range_each(&Par, &[1, 3, 3, 8], &[3, 5], zip((&mut starts, &mut ends)))?;
/// assert_eq!((starts, ends), ([1, 3], [3, 3]));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if there are more needles than slots.
/// [`Unbounded`](crate::Error::Unbounded) if `sorted` has no end, or neither the needles nor the output have one.
#[doc(alias = "thrust::equal_range")]
#[scramjet_macros::algorithm]
pub fn equal_range_each<P: Policy, T: Ordered>(
    on: &P,
    sorted: impl Input<P::Space, Item = T>,
    needles: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = (usize, usize)>,
) -> Result<()> {
    equal_range_each_by(on, sorted, needles, out, op::less)
}

/// Writes the [`equal_range_by`] of each needle.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut ranges = [(0, 0); 2];
/// equal_range_each_by(&Par, &[8, 3, 3, 1], &[3, 0], &mut ranges, op::greater)?;
/// assert_eq!(ranges, [(1, 3), (4, 4)]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if there are more needles than slots.
/// [`Unbounded`](crate::Error::Unbounded) if `sorted` has no end, or neither the needles nor the output have one.
#[doc(alias = "thrust::equal_range")]
#[scramjet_macros::algorithm]
pub fn equal_range_each_by<P: Policy, T: Plain>(
    on: &P,
    sorted: impl Input<P::Space, Item = T>,
    needles: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = (usize, usize)>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<()> {
    let sorted = sorted.into_range();
    each(on, sorted, needles.into_range(), out.into_range(), less, bounds(sorted, sorted.try_len()?, less))
}

/// Both bounds of a needle, from the lower one. Most runs are short, so the search for the end starts close by.
fn bounds<T: Plain>(
    sorted: impl Readable<Item = T> + Plain,
    len: usize,
    less: impl Fn(T, T) -> bool + Plain,
) -> impl Fn((usize, T)) -> (usize, usize) + Plain {
    move |(first, needle)| (first, first + gallop(len - first, |ahead| !less(needle, sorted.at(first + ahead))))
}
