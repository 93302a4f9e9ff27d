//! Plans for running folds.

use super::{Plan, Scratch, any};
use crate::algorithm::{EXCLUSIVE, INCLUSIVE};
use crate::checked::Flow;
use crate::checked::planned::{self, Turn};
use crate::loan::Budget;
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
    pub fn plan(on: &impl Policy<Space = S>, op: impl Fn(T, T) -> T + Plain) -> Result<Self> {
        planned::scan::<INCLUSIVE, _, T, _, _>(on, Turn::Rehearsal, Flow::in_place(&mut any(on)?), None, op)?;
        Ok(Self(Plan::new(on, Budget::scan::<T>())))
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
    pub fn run(
        &self,
        on: &impl Policy<Space = S>,
        scratch: &mut Scratch<S>,
        input: impl Input<S, Item = T>,
        out: impl Output<S, Item = T>,
        op: impl Fn(T, T) -> T + Plain,
    ) -> Result<()> {
        planned::scan::<INCLUSIVE, _, T, _, _>(on, self.0.run_in(scratch), Flow::new(input, out), None, op)
    }

    /// [`run`](Self::run) in place.
    pub fn run_in_place(
        &self,
        on: &impl Policy<Space = S>,
        scratch: &mut Scratch<S>,
        data: impl InOut<S, Item = T>,
        op: impl Fn(T, T) -> T + Plain,
    ) -> Result<()> {
        planned::scan::<INCLUSIVE, _, T, _, _>(on, self.0.run_in(scratch), Flow::in_place(data), None, op)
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
    pub fn plan(on: &impl Policy<Space = S>, op: impl Fn(T, T) -> T + Plain) -> Result<Self> {
        planned::scan::<EXCLUSIVE, _, T, _, _>(on, Turn::Rehearsal, Flow::in_place(&mut any(on)?), None, op)?;
        Ok(Self(Plan::new(on, Budget::scan::<T>())))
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
    pub fn run(
        &self,
        on: &impl Policy<Space = S>,
        scratch: &mut Scratch<S>,
        input: impl Input<S, Item = T>,
        out: impl Output<S, Item = T>,
        init: T,
        op: impl Fn(T, T) -> T + Plain,
    ) -> Result<()> {
        planned::scan::<EXCLUSIVE, _, T, _, _>(on, self.0.run_in(scratch), Flow::new(input, out), Some(init), op)
    }

    /// [`run`](Self::run) in place.
    pub fn run_in_place(
        &self,
        on: &impl Policy<Space = S>,
        scratch: &mut Scratch<S>,
        data: impl InOut<S, Item = T>,
        init: T,
        op: impl Fn(T, T) -> T + Plain,
    ) -> Result<()> {
        planned::scan::<EXCLUSIVE, _, T, _, _>(on, self.0.run_in(scratch), Flow::in_place(data), Some(init), op)
    }
}
