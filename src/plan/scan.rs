//! Plans for running folds.

use super::{Budget, Plan, Scratch, any};
use crate::algorithm::{EXCLUSIVE, INCLUSIVE};
use crate::checked::{self, Flow};
use crate::range::{InOut, Input, Output};
use crate::{Plain, Policy, Result, Space};

/// [`inclusive_scan`](crate::inclusive_scan) as a [plan](crate::plan).
///
/// ```
/// # use scramjet::prelude::*;
/// let plan = InclusiveScan::plan(&Par, op::plus)?;
/// let (mut scratch, mut sums) = (Scratch::new(&Par, plan.scratch_bytes(4))?, [0; 4]);
/// plan.run(&Par, &mut scratch, &[3, 1, 4, 1], &mut sums, op::plus)?;
/// assert_eq!(sums, [3, 4, 8, 9]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "cub::DeviceScan::InclusiveScan")]
pub struct InclusiveScan<T, S: Space>(Plan<T, S>);

impl<T: Plain, S: Space> InclusiveScan<T, S> {
    /// Loads the kernels for the type of `op`, which is not called. They serve in place too.
    #[scramjet_macros::algorithm]
    pub fn plan(on: &impl Policy<Space = S>, op: impl Fn(T, T) -> T + Plain) -> Result<Self> {
        let budget = Budget::scan::<T>();
        Plan::new(on, budget, |on, len| checked::scan::<INCLUSIVE, T>(on, Flow::in_place(any(on, len)), None, op))
            .map(Self)
    }

    /// The bytes of scratch that are enough for up to `len` items.
    pub fn scratch_bytes(&self, len: usize) -> usize {
        self.0.scratch_bytes(len)
    }

    /// Writes to `out[i]` the fold of the items up to and including item `i`.
    ///
    /// # Errors
    /// [`ScratchTooSmall`](crate::Error::ScratchTooSmall) if the scratch is smaller than the plan asks for.
    /// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
    #[scramjet_macros::algorithm]
    pub fn run(
        &self,
        on: &impl Policy<Space = S>,
        scratch: &mut Scratch<S>,
        input: impl Input<S, Item = T>,
        out: impl Output<S, Item = T>,
        op: impl Fn(T, T) -> T + Plain,
    ) -> Result<()> {
        let flow = Flow::new(input, out);
        checked::scan::<INCLUSIVE, T>(&self.0.lend(on, scratch, flow.len()?)?, flow, None, op)
    }

    /// [`run`](Self::run) in place.
    #[scramjet_macros::algorithm]
    pub fn run_in_place(
        &self,
        on: &impl Policy<Space = S>,
        scratch: &mut Scratch<S>,
        data: impl InOut<S, Item = T>,
        op: impl Fn(T, T) -> T + Plain,
    ) -> Result<()> {
        let flow = Flow::in_place(data);
        checked::scan::<INCLUSIVE, T>(&self.0.lend(on, scratch, flow.len()?)?, flow, None, op)
    }
}

/// [`exclusive_scan`](crate::exclusive_scan) as a [plan](crate::plan).
///
/// ```
/// # use scramjet::prelude::*;
/// let plan = ExclusiveScan::plan(&Par, op::plus)?;
/// let (mut scratch, mut sums) = (Scratch::new(&Par, plan.scratch_bytes(4))?, [0; 4]);
/// plan.run(&Par, &mut scratch, &[3, 1, 4, 1], &mut sums, 0, op::plus)?;
/// assert_eq!(sums, [0, 3, 4, 8]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "cub::DeviceScan::ExclusiveScan")]
pub struct ExclusiveScan<T, S: Space>(Plan<T, S>);

impl<T: Plain, S: Space> ExclusiveScan<T, S> {
    /// Loads the kernels for the type of `op`, which is not called. They serve in place too.
    #[scramjet_macros::algorithm]
    pub fn plan(on: &impl Policy<Space = S>, op: impl Fn(T, T) -> T + Plain) -> Result<Self> {
        let budget = Budget::scan::<T>();
        Plan::new(on, budget, |on, len| checked::scan::<EXCLUSIVE, T>(on, Flow::in_place(any(on, len)), None, op))
            .map(Self)
    }

    /// The bytes of scratch that are enough for up to `len` items.
    pub fn scratch_bytes(&self, len: usize) -> usize {
        self.0.scratch_bytes(len)
    }

    /// Writes to `out[i]` the fold of `init` and the items before item `i`.
    ///
    /// # Errors
    /// [`ScratchTooSmall`](crate::Error::ScratchTooSmall) if the scratch is smaller than the plan asks for.
    /// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
    #[scramjet_macros::algorithm]
    pub fn run(
        &self,
        on: &impl Policy<Space = S>,
        scratch: &mut Scratch<S>,
        input: impl Input<S, Item = T>,
        out: impl Output<S, Item = T>,
        init: T,
        op: impl Fn(T, T) -> T + Plain,
    ) -> Result<()> {
        let flow = Flow::new(input, out);
        checked::scan::<EXCLUSIVE, T>(&self.0.lend(on, scratch, flow.len()?)?, flow, Some(init), op)
    }

    /// [`run`](Self::run) in place.
    #[scramjet_macros::algorithm]
    pub fn run_in_place(
        &self,
        on: &impl Policy<Space = S>,
        scratch: &mut Scratch<S>,
        data: impl InOut<S, Item = T>,
        init: T,
        op: impl Fn(T, T) -> T + Plain,
    ) -> Result<()> {
        let flow = Flow::in_place(data);
        checked::scan::<EXCLUSIVE, T>(&self.0.lend(on, scratch, flow.len()?)?, flow, Some(init), op)
    }
}
