//! Plans for stable sorts.

use super::{Budget, Plan, Scratch, any};
use crate::range::sealed::{Readable, Writable};
use crate::range::{InOut, zip};
use crate::{Ordered, Plain, Policy, Result, Space, checked};
use scramjet_kernels::order::{ByFirst, Whole};

/// [`sort`](crate::sort) as a [plan](crate::plan). Its scratch is a little more than one copy of the data.
///
/// ```
/// # use scramjet::prelude::*;
/// let (plan, mut numbers) = (Sort::plan(&Par)?, [3, 1, 2]);
/// plan.run(&Par, &mut Scratch::new(&Par, plan.scratch_bytes(3))?, &mut numbers)?;
/// assert_eq!(numbers, [1, 2, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "cub::DeviceRadixSort::SortKeys")]
pub struct Sort<T, S: Space>(Plan<T, S>);

impl<T: Ordered, S: Space> Sort<T, S> {
    /// Loads the kernels.
    #[scramjet_macros::algorithm]
    pub fn plan(on: &impl Policy<Space = S>) -> Result<Self> {
        Plan::new(on, Budget::sort::<T>(), |on, len| checked::radix_sort(on, any::<_, T>(on, len), Whole)).map(Self)
    }

    /// The bytes of scratch that are enough for up to `len` items.
    pub fn scratch_bytes(&self, len: usize) -> usize {
        self.0.scratch_bytes(len)
    }

    /// Sorts in the default order, stably. A range with a `bimap` in it does not build.
    ///
    /// # Errors
    /// [`ScratchTooSmall`](crate::Error::ScratchTooSmall) if the scratch is smaller than the plan asks for.
    #[scramjet_macros::algorithm]
    pub fn run(
        &self,
        on: &impl Policy<Space = S>,
        scratch: &mut Scratch<S>,
        data: impl InOut<S, Item = T>,
    ) -> Result<()> {
        let data = data.into_range();
        checked::radix_sort(&self.0.lend(on, scratch, sortable_len(on, &data)?)?, data, Whole)
    }
}

/// [`sort_by_key`](crate::sort_by_key) as a [plan](crate::plan).
///
/// ```
/// # use scramjet::prelude::*;
/// let (plan, mut keys, mut values) = (SortByKey::plan(&Par)?, [2, 1, 2], ['a', 'b', 'c']);
/// plan.run(&Par, &mut Scratch::new(&Par, plan.scratch_bytes(3))?, &mut keys, &mut values)?;
/// assert_eq!(values, ['b', 'a', 'c']);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "cub::DeviceRadixSort::SortPairs")]
pub struct SortByKey<K, V, S: Space>(Plan<(K, V), S>);

impl<K: Ordered, V: Plain, S: Space> SortByKey<K, V, S> {
    /// Loads the kernels.
    #[scramjet_macros::algorithm]
    pub fn plan(on: &impl Policy<Space = S>) -> Result<Self> {
        let load = |on: &_, len| checked::radix_sort(on, zip((any::<_, K>(on, len), any::<_, V>(on, len))), ByFirst);
        Plan::new(on, Budget::sort_by_key::<K, V>(), load).map(Self)
    }

    /// The bytes of scratch that are enough for up to `len` items.
    pub fn scratch_bytes(&self, len: usize) -> usize {
        self.0.scratch_bytes(len)
    }

    /// Sorts the keys stably, and each takes its value along. A range with a `bimap` in it does not build.
    ///
    /// # Errors
    /// [`ScratchTooSmall`](crate::Error::ScratchTooSmall) if the scratch is smaller than the plan asks for.
    /// [`LengthMismatch`](crate::Error::LengthMismatch) if there are not as many values as keys.
    #[scramjet_macros::algorithm]
    pub fn run(
        &self,
        on: &impl Policy<Space = S>,
        scratch: &mut Scratch<S>,
        keys: impl InOut<S, Item = K>,
        values: impl InOut<S, Item = V>,
    ) -> Result<()> {
        let data = zip((keys, values));
        checked::radix_sort(&self.0.lend(on, scratch, sortable_len(on, &data)?)?, data, ByFirst)
    }
}

/// [`sort_by`](crate::sort_by) as a [plan](crate::plan). For keys with values, sort their zip.
///
/// ```
/// # use scramjet::prelude::*;
/// let (plan, mut numbers) = (SortBy::plan(&Par, op::greater)?, [2, 3, 1]);
/// plan.run(&Par, &mut Scratch::new(&Par, plan.scratch_bytes(3))?, &mut numbers, op::greater)?;
/// assert_eq!(numbers, [3, 2, 1]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "cub::DeviceMergeSort::StableSortKeys")]
pub struct SortBy<T, S: Space>(Plan<T, S>);

impl<T: Plain, S: Space> SortBy<T, S> {
    /// Loads the kernels for the type of `less`, which is not called.
    #[scramjet_macros::algorithm]
    pub fn plan(on: &impl Policy<Space = S>, less: impl Fn(T, T) -> bool + Plain) -> Result<Self> {
        Plan::new(on, Budget::sort_by::<T>(), |on, len| checked::merge_sort(on, any(on, len), less)).map(Self)
    }

    /// The bytes of scratch that are enough for up to `len` items.
    pub fn scratch_bytes(&self, len: usize) -> usize {
        self.0.scratch_bytes(len)
    }

    /// Sorts by `less`, stably. A range with a `bimap` in it does not build.
    ///
    /// # Errors
    /// [`ScratchTooSmall`](crate::Error::ScratchTooSmall) if the scratch is smaller than the plan asks for.
    /// [`LawlessOrder`](crate::Error::LawlessOrder) may report a `less` that is no order; no item is lost.
    #[scramjet_macros::algorithm]
    pub fn run(
        &self,
        on: &impl Policy<Space = S>,
        scratch: &mut Scratch<S>,
        data: impl InOut<S, Item = T>,
        less: impl Fn(T, T) -> bool + Plain,
    ) -> Result<()> {
        let data = data.into_range();
        checked::merge_sort(&self.0.lend(on, scratch, sortable_len(on, &data)?)?, data, less)
    }
}

#[track_caller]
fn sortable_len<D: Readable + Writable>(on: &impl Policy, data: &D) -> Result<usize> {
    const { assert!(D::VERBATIM, "a plan cannot sort through `bimap`, which takes one more copy: use `sort`") }
    checked::reachable_len(on, data)
}
