//! Stable sorts of each segment.

use crate::base::combinator::{key_order, on_keys};
use crate::range::{InOut, Input, Output, zip};
use crate::{Integer, Ordered, Plain, Policy, Result, checked, op};
use scramjet_kernels::order::{ByFirst, ByFunction, Whole};

/// Sorts each segment in the default order of [`Ordered`], stably. Items in no segment stay as they are.
///
/// Offsets are as in [`segmented_reduce`](crate::segmented_reduce). It is a merge sort whose work is shared by items,
/// whatever the lengths of the segments. It takes scratch for one copy of the data at most, and for one of the offsets
/// if they are lazy. On a GPU, segments that are all short are sorted in one pass, with no copy of the data.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut items = [9, 8, 5, 3, 4, 1, 0];
/// segmented_sort(&Par, &mut items, &[2, 4, 6])?;
/// assert_eq!(items, [9, 8, 3, 5, 1, 4, 0]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items. Nothing is then changed.
#[doc(alias = "cub::DeviceSegmentedSort", alias = "DeviceSegmentedSort", alias = "cub::DeviceSegmentedRadixSort")]
#[doc(alias = "cub::DeviceSegmentedSort::SortKeys", alias = "cub::DeviceSegmentedSort::StableSortKeys")]
#[doc(alias = "cub::DeviceSegmentedRadixSort::SortKeys")]
#[scramjet_macros::algorithm]
pub fn segmented_sort<P: Policy, T: Ordered>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
) -> Result<()> {
    checked::segmented_sort(on, data.into_range(), offsets.into_range(), (op::less, Whole))
}

/// [`segmented_sort`] on a key function, which is called many times for each item.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut items = [1, 2, 3, 4, 5];
/// segmented_sort_on(&Par, &mut items, &[0, 2, 5], std::cmp::Reverse)?;
/// assert_eq!(items, [2, 1, 5, 4, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
/// [`LawlessOrder`](crate::Error::LawlessOrder) may report a key that changed; no item is lost.
#[doc(alias = "cub::DeviceSegmentedSort::SortKeysDescending")]
#[scramjet_macros::algorithm]
pub fn segmented_sort_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
    key: impl Fn(T) -> K + Plain,
) -> Result<()> {
    checked::segmented_sort(on, data.into_range(), offsets.into_range(), (key_order(key), ByFunction(key)))
}

/// [`segmented_sort`] by `less`, which never gets items of two segments.
///
/// `less` should be a strict weak order. If it is not, the call still ends and each segment is a permutation of itself.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut items = [1, 2, 3, 4, 5];
/// segmented_sort_by(&Par, &mut items, &[0, 2, 5], op::greater)?;
/// assert_eq!(items, [2, 1, 5, 4, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
/// [`LawlessOrder`](crate::Error::LawlessOrder) may report a `less` that is no order; no item is lost.
#[doc(alias = "cub::DeviceSegmentedSort::StableSortKeysDescending")]
#[doc(alias = "cub::DeviceSegmentedSort::SortKeysDescending")]
#[doc(alias = "cub::DeviceSegmentedRadixSort::SortKeysDescending")]
#[scramjet_macros::algorithm]
pub fn segmented_sort_by<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<()> {
    checked::segmented_sort(on, data.into_range(), offsets.into_range(), (less, ByFunction(drop)))
}

/// [`segmented_sort`] of keys, each of which takes its value along.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut keys, mut values) = ([2, 1, 2, 0], ['a', 'b', 'c', 'd']);
/// segmented_sort_by_key(&Par, &mut keys, &mut values, &[0, 3, 4])?;
/// assert_eq!(values, ['b', 'a', 'c', 'd']);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
#[doc(alias = "cub::DeviceSegmentedSort::SortPairs", alias = "cub::DeviceSegmentedRadixSort::SortPairs")]
#[doc(alias = "cub::DeviceSegmentedSort::StableSortPairs")]
#[scramjet_macros::algorithm]
pub fn segmented_sort_by_key<P: Policy, K: Ordered, V: Plain>(
    on: &P,
    keys: impl InOut<P::Space, Item = K>,
    values: impl InOut<P::Space, Item = V>,
    offsets: impl Input<P::Space, Item: Integer>,
) -> Result<()> {
    checked::segmented_sort(on, zip((keys, values)), offsets.into_range(), (on_keys(op::less), ByFirst))
}

/// [`segmented_sort_by`] of keys, each of which takes its value along.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut keys, mut values) = ([2, 1, 2, 9], ['a', 'b', 'c', 'd']);
/// segmented_sort_by_key_by(&Par, &mut keys, &mut values, &[0, 3, 4], op::greater)?;
/// assert_eq!(values, ['a', 'c', 'b', 'd']);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
/// [`LawlessOrder`](crate::Error::LawlessOrder) may report a `less` that is no order; no item is lost.
#[doc(alias = "cub::DeviceSegmentedSort::SortPairsDescending")]
#[doc(alias = "cub::DeviceSegmentedSort::StableSortPairsDescending")]
#[doc(alias = "cub::DeviceSegmentedRadixSort::SortPairsDescending")]
#[scramjet_macros::algorithm]
pub fn segmented_sort_by_key_by<P: Policy, K: Plain, V: Plain>(
    on: &P,
    keys: impl InOut<P::Space, Item = K>,
    values: impl InOut<P::Space, Item = V>,
    offsets: impl Input<P::Space, Item: Integer>,
    less: impl Fn(K, K) -> bool + Plain,
) -> Result<()> {
    segmented_sort_by(on, zip((keys, values)), offsets, on_keys(less))
}

/// Writes a stable sort of each `size` items to `out` if that takes one job. Otherwise it gives `false`.
///
/// It is for the Python package, and not part of the API.
#[doc(hidden)]
#[scramjet_macros::algorithm]
pub fn __sorted_chunks_at_once<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    size: usize,
    out: impl Output<P::Space, Item = T>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<bool> {
    checked::sorted_chunks(on, checked::Flow::new(input, out), size, less)
}
