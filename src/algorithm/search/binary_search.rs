//! Whether a needle is there.

use super::{each, one};
use crate::range::sealed::Readable;
use crate::range::{Input, Output, Range};
use crate::{Ordered, Plain, Policy, Result, op};

/// Whether a sorted range has an item that ties with `needle` in the default order, in which NaN ties with NaN.
///
/// ```
/// # use scramjet::prelude::*;
/// assert!(binary_search(&Par, &[1, 3, 3, 8], 3)?);
/// assert!(!binary_search(&Par, &[1, 3, 3, 8], 4)?);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if `sorted` has no end.
#[doc(alias = "thrust::binary_search")]
#[scramjet_macros::algorithm]
pub fn binary_search<P: Policy, T: Ordered>(on: &P, sorted: impl Input<P::Space, Item = T>, needle: T) -> Result<bool> {
    binary_search_by(on, sorted, needle, op::less)
}

/// [`binary_search`] in a range that is sorted by `less`.
///
/// ```
/// # use scramjet::prelude::*;
/// assert!(binary_search_by(&Par, &[11, 25, 47], 20, |a, b| a / 10 < b / 10)?);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if `sorted` has no end.
#[doc(alias = "thrust::binary_search")]
#[scramjet_macros::algorithm]
pub fn binary_search_by<P: Policy, T: Plain>(
    on: &P,
    sorted: impl Input<P::Space, Item = T>,
    needle: T,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<bool> {
    let sorted = sorted.into_range();
    one(on, sorted, needle, less, ties(sorted, sorted.try_len()?, less))
}

/// Writes for each needle whether [`binary_search`] finds it. The needles may come in any order.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut found = [false; 3];
/// binary_search_each(&Par, &[1, 3, 3, 8], &[9, 3, 2], &mut found)?;
/// assert_eq!(found, [false, true, false]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if there are more needles than slots.
/// [`Unbounded`](crate::Error::Unbounded) if `sorted` has no end, or neither the needles nor the output have one.
#[doc(alias = "thrust::binary_search")]
#[scramjet_macros::algorithm]
pub fn binary_search_each<P: Policy, T: Ordered>(
    on: &P,
    sorted: impl Input<P::Space, Item = T>,
    needles: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = bool>,
) -> Result<()> {
    binary_search_each_by(on, sorted, needles, out, op::less)
}

/// Writes for each needle whether [`binary_search_by`] finds it.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut found = [false; 2];
/// binary_search_each_by(&Par, &[8, 3, 1], &[3, 2], &mut found, op::greater)?;
/// assert_eq!(found, [true, false]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if there are more needles than slots.
/// [`Unbounded`](crate::Error::Unbounded) if `sorted` has no end, or neither the needles nor the output have one.
#[doc(alias = "thrust::binary_search")]
#[scramjet_macros::algorithm]
pub fn binary_search_each_by<P: Policy, T: Plain>(
    on: &P,
    sorted: impl Input<P::Space, Item = T>,
    needles: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = bool>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<()> {
    let sorted = sorted.into_range();
    each(on, sorted, needles.into_range(), out.into_range(), less, ties(sorted, sorted.try_len()?, less))
}

/// Whether a needle ties with the item at its lower bound.
fn ties<T>(
    sorted: impl Readable<Item = T> + Plain,
    len: usize,
    less: impl Fn(T, T) -> bool + Plain,
) -> impl Fn((usize, T)) -> bool + Plain {
    move |(first, needle)| first < len && !less(needle, sorted.at(first))
}
