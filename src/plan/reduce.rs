//! The plan that folds many items into one.

use super::{Budget, Plan, Scratch, any};
use crate::range::{Input, Output};
use crate::{Plain, Policy, Result, Space, checked};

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
    #[scramjet_macros::algorithm]
    pub fn plan(on: &impl Policy<Space = S>, op: impl Fn(T, T) -> T + Plain) -> Result<Self> {
        let budget = Budget::reduce::<T>();
        Plan::new(on, budget, |on, len| checked::reduce_into(on, any(on, len).view(), any(on, 1), None, op)).map(Self)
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
        let input = input.into_range();
        let on = &self.0.lend(on, scratch, checked::reachable_len(on, &input)?)?;
        checked::reduce_into(on, input, out.into_range(), Some(init), op)
    }
}
