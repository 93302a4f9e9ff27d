//! The plan that folds many items into one.

use super::{Plan, Scratch, any};
use crate::checked::planned::{self, Turn};
use crate::loan::Budget;
use crate::range::{Input, Output};
use crate::{Plain, Policy, Result, Space};

/// [`reduce_into`](crate::reduce_into) as a [plan](crate::plan).
///
/// ```
/// # use scramjet::prelude::*;
/// let plan = Reduce::plan(&Par, op::plus)?;
/// let (mut scratch, mut sum) = (Scratch::new(&Par, plan.scratch_bytes(100))?, [0]);
/// plan.run(&Par, &mut scratch, 1..101, &mut sum, 0, op::plus)?;
/// assert_eq!(sum, [5050]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "cub::DeviceReduce::Reduce")]
pub struct Reduce<T, S: Space>(Plan<T, S>);

impl<T: Plain, S: Space> Reduce<T, S> {
    /// Loads the kernels for the type of `op`, which is not called.
    pub fn plan(on: &impl Policy<Space = S>, op: impl Fn(T, T) -> T + Plain) -> Result<Self> {
        planned::reduce(on, Turn::Rehearsal, any(on)?.view(), any(on)?.view_mut(), None, op)?;
        Ok(Self(Plan::new(on, Budget::reduce::<T>())))
    }

    /// The bytes of scratch that are enough for up to `len` items.
    pub fn scratch_bytes(&self, len: usize) -> usize {
        self.0.scratch_bytes(len)
    }

    /// Folds `init` and then the items into the first slot of `out`, with the guarantees of [`reduce`](crate::reduce).
    ///
    /// # Errors
    /// [`ScratchTooSmall`](crate::Error::ScratchTooSmall) if the scratch is smaller than the plan asks for.
    /// [`OutputTooShort`](crate::Error::OutputTooShort) if `out` is empty.
    pub fn run(
        &self,
        on: &impl Policy<Space = S>,
        scratch: &mut Scratch<S>,
        input: impl Input<S, Item = T>,
        out: impl Output<S, Item = T>,
        init: T,
        op: impl Fn(T, T) -> T + Plain,
    ) -> Result<()> {
        planned::reduce(on, self.0.run_in(scratch), input.into_range(), out.into_range(), Some(init), op)
    }
}
