//! Plans for stable sorts.

use super::{Plan, Scratch, any};
use crate::checked::planned::{self, Turn};
use crate::loan::Budget;
use crate::range::{InOut, zip};
use crate::{Ordered, Plain, Policy, Result, Space};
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
    pub fn plan(on: &impl Policy<Space = S>) -> Result<Self> {
        planned::radix_sort(on, Turn::Rehearsal, any::<_, T>(on)?.view_mut(), Whole)?;
        Ok(Self(Plan::new(on, Budget::sort::<T>())))
    }

    /// The bytes of scratch that are enough for up to `len` items.
    pub fn scratch_bytes(&self, len: usize) -> usize {
        self.0.scratch_bytes(len)
    }

    /// Sorts in the default order, stably. A range with a `bimap` in it does not build.
    ///
    /// # Errors
    /// [`ScratchTooSmall`](crate::Error::ScratchTooSmall) if the scratch is smaller than the plan asks for.
    pub fn run(
        &self,
        on: &impl Policy<Space = S>,
        scratch: &mut Scratch<S>,
        data: impl InOut<S, Item = T>,
    ) -> Result<()> {
        planned::radix_sort(on, self.0.run_in(scratch), data.into_range(), Whole)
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
    pub fn plan(on: &impl Policy<Space = S>) -> Result<Self> {
        planned::radix_sort(on, Turn::Rehearsal, zip((&mut any::<_, K>(on)?, &mut any::<_, V>(on)?)), ByFirst)?;
        Ok(Self(Plan::new(on, Budget::sort_by_key::<K, V>())))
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
    pub fn run(
        &self,
        on: &impl Policy<Space = S>,
        scratch: &mut Scratch<S>,
        keys: impl InOut<S, Item = K>,
        values: impl InOut<S, Item = V>,
    ) -> Result<()> {
        planned::radix_sort(on, self.0.run_in(scratch), zip((keys, values)), ByFirst)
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
    pub fn plan(on: &impl Policy<Space = S>, less: impl Fn(T, T) -> bool + Plain) -> Result<Self> {
        planned::merge_sort(on, Turn::Rehearsal, any::<_, T>(on)?.view_mut(), less)?;
        Ok(Self(Plan::new(on, Budget::sort_by::<T>())))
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
    pub fn run(
        &self,
        on: &impl Policy<Space = S>,
        scratch: &mut Scratch<S>,
        data: impl InOut<S, Item = T>,
        less: impl Fn(T, T) -> bool + Plain,
    ) -> Result<()> {
        planned::merge_sort(on, self.0.run_in(scratch), data.into_range(), less)
    }
}
