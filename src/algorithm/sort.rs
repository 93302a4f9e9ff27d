//! Stable sorts.

use crate::base::combinator::{first_of_pair, on_keys};
use crate::range::{InOut, zip};
use crate::{Ordered, Plain, Policy, Result, checked};
use scramjet_kernels::order::{ByFirst, ByFunction, Whole};
use std::convert::identity;

/// Sorts in the default order of [`Ordered`], stably, by radix sort. It takes scratch for one copy of the data.
///
/// Tuples and zips sort by their first part, then their second, and so on. Floats keep their bits.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut numbers = [2.0, f32::NAN, -1.0];
/// sort(&Par, &mut numbers)?;
/// assert_eq!(numbers[..2], [-1.0, 2.0]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
#[doc(alias = "thrust::sort", alias = "thrust::stable_sort", alias = "stable_sort")]
#[doc(alias = "cub::DeviceRadixSort::SortKeys")]
#[scramjet_macros::algorithm]
pub fn sort<P: Policy, T: Ordered>(on: &P, data: impl InOut<P::Space, Item = T>) -> Result<()> {
    checked::radix_sort(on, data.into_range(), Whole)
}

/// [`sort`] on a key function, which is called several times for each item. Prefer it to [`sort_by`].
///
/// ```
/// # use scramjet::prelude::*;
/// let mut numbers = [-1, 3, 1, -2];
/// sort_on(&Par, &mut numbers, |x: i32| std::cmp::Reverse(x.abs()))?;
/// assert_eq!(numbers, [3, -2, -1, 1]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
/// [`UnsteadyKey`](crate::Error::UnsteadyKey) may report a key that changed; no item is lost.
#[doc(alias = "cub::DeviceRadixSort::SortKeysDescending", alias = "cub::DeviceRadixSort::SortPairsDescending")]
#[scramjet_macros::algorithm]
pub fn sort_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    key: impl Fn(T) -> K + Plain,
) -> Result<()> {
    checked::radix_sort(on, data.into_range(), ByFunction(key))
}

/// Sorts by `less`, stably, by merge sort. It takes scratch for one copy of the data.
///
/// `less` should be a strict weak order. If it is not, the call still ends and the data is a permutation of itself.
///
/// If it is [`op::less`](crate::op::less) or [`op::greater`](crate::op::greater), numbers of up to 64 bits get a radix
/// sort.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut words = ["pear", "fig", "plum"];
/// sort_by(&Par, &mut words, |a, b| a < b)?;
/// assert_eq!(words, ["fig", "pear", "plum"]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
/// [`LawlessOrder`](crate::Error::LawlessOrder) may report a `less` that is no order; no item is lost.
#[doc(alias = "thrust::sort", alias = "thrust::stable_sort", alias = "stable_sort")]
#[doc(alias = "cub::DeviceMergeSort::SortKeys", alias = "cub::DeviceMergeSort::StableSortKeys")]
#[doc(alias = "cub::DeviceMergeSort::SortKeysCopy", alias = "cub::DeviceMergeSort::StableSortKeysCopy")]
#[scramjet_macros::algorithm]
pub fn sort_by<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<()> {
    let mut data = data.into_range();
    if checked::sort_if_known(on, &mut data, identity, &less)? { Ok(()) } else { checked::merge_sort(on, data, less) }
}

/// [`sort`] of keys, each of which takes its value along. Unlike `slice::sort_by_key`, it takes a range of keys.
///
/// For a key function, call [`sort_on`]. That is the fix if the compiler asks for the type of a closure's argument.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut keys, mut values) = ([2, 1, 2], ['a', 'b', 'c']);
/// sort_by_key(&Par, &mut keys, &mut values)?;
/// assert_eq!(values, ['b', 'a', 'c']);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
#[doc(alias = "thrust::sort_by_key", alias = "thrust::stable_sort_by_key")]
#[doc(alias = "stable_sort_by_key")]
#[doc(alias = "cub::DeviceRadixSort::SortPairs")]
#[scramjet_macros::algorithm]
pub fn sort_by_key<P: Policy, K: Ordered, V: Plain>(
    on: &P,
    keys: impl InOut<P::Space, Item = K>,
    values: impl InOut<P::Space, Item = V>,
) -> Result<()> {
    checked::radix_sort(on, zip((keys, values)), ByFirst)
}

/// [`sort_by`] of keys, each of which takes its value along.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut keys, mut values) = ([2, 1, 2], ['a', 'b', 'c']);
/// sort_by_key_by(&Par, &mut keys, &mut values, op::greater)?;
/// assert_eq!(values, ['a', 'c', 'b']);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
/// [`LawlessOrder`](crate::Error::LawlessOrder) may report a `less` that is no order; no item is lost.
#[doc(alias = "thrust::sort_by_key", alias = "thrust::stable_sort_by_key")]
#[doc(alias = "stable_sort_by_key")]
#[doc(alias = "cub::DeviceMergeSort::SortPairs", alias = "cub::DeviceMergeSort::StableSortPairs")]
#[doc(alias = "cub::DeviceMergeSort::SortPairsCopy")]
#[scramjet_macros::algorithm]
pub fn sort_by_key_by<P: Policy, K: Plain, V: Plain>(
    on: &P,
    keys: impl InOut<P::Space, Item = K>,
    values: impl InOut<P::Space, Item = V>,
    less: impl Fn(K, K) -> bool + Plain,
) -> Result<()> {
    let mut pairs = zip((keys, values));
    if checked::sort_if_known(on, &mut pairs, first_of_pair, &less)? {
        return Ok(());
    }
    checked::merge_sort(on, pairs, on_keys(less))
}
