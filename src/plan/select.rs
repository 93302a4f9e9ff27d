//! Plans that keep some of the items.

use super::{Budget, Plan, Scratch, any};
use crate::algorithm::{first_pair_of_run, keep_if};
use crate::checked::{self, Flow};
use crate::range::{Input, Output};
use crate::{Plain, Policy, Result, Space};

/// [`unique_by_key_copy_by`](crate::unique_by_key_copy_by) as a [plan](crate::plan).
///
/// ```
/// # use scramjet::prelude::*;
/// let plan = UniqueByKey::plan(&Par, op::equal)?;
/// let mut scratch = Scratch::new(&Par, plan.scratch_bytes(5))?;
/// let (mut starts, mut count) = ([0; 5], [0]);
/// plan.run(&Par, &mut scratch, &[4, 4, 1, 4, 4], counting(0), discard(), &mut starts, &mut count, op::equal)?;
/// assert_eq!(starts[..count[0]], [0, 2, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "cub::DeviceSelect::UniqueByKey")]
pub struct UniqueByKey<K, V, S: Space>(Plan<(K, V), S>);

impl<K: Plain, V: Plain, S: Space> UniqueByKey<K, V, S> {
    /// Loads the kernels for the type of `eq`, which is not called.
    #[scramjet_macros::algorithm]
    pub fn plan(on: &impl Policy<Space = S>, eq: impl Fn(K, K) -> bool + Plain) -> Result<Self> {
        let load = |on: &_, len| {
            let (keys, values) = (any(on, len), any::<_, V>(on, len));
            let pairs =
                Flow::new(keys.view(), any(on, len)).with_previous().zip(Flow::new(values.view(), any(on, len)));
            checked::select_into(on, pairs.map(first_pair_of_run(eq)), any(on, 1))
        };
        Plan::new(on, Budget::select::<(K, V)>(), load).map(Self)
    }

    /// The bytes of scratch that are enough for up to `len` items.
    pub fn scratch_bytes(&self, len: usize) -> usize {
        self.0.scratch_bytes(len)
    }

    /// Writes the first key and value of each run, and to the first slot of `out_count` the number of runs.
    ///
    /// A run goes on while `eq(previous, key)`. The outputs must be as long as the input, and cannot be `spare()`.
    /// Their slots after the count stay as they are.
    ///
    /// # Errors
    /// [`ScratchTooSmall`](crate::Error::ScratchTooSmall) if the scratch is smaller than the plan asks for.
    /// [`OutputTooShort`](crate::Error::OutputTooShort) if an output is shorter than the input, or `out_count` is empty.
    /// [`LengthMismatch`](crate::Error::LengthMismatch) if there are not as many values as keys.
    #[expect(clippy::too_many_arguments, reason = "they are those of the function, with the scratch and the count")]
    #[scramjet_macros::algorithm]
    pub fn run(
        &self,
        on: &impl Policy<Space = S>,
        scratch: &mut Scratch<S>,
        keys: impl Input<S, Item = K>,
        values: impl Input<S, Item = V>,
        out_keys: impl Output<S, Item = K>,
        out_values: impl Output<S, Item = V>,
        out_count: impl Output<S, Item = usize>,
        eq: impl Fn(K, K) -> bool + Plain,
    ) -> Result<()> {
        let pairs = Flow::new(keys, out_keys).with_previous().zip(Flow::new(values, out_values));
        checked::select_into(
            &self.0.lend(on, scratch, pairs.len()?)?,
            pairs.map(first_pair_of_run(eq)),
            out_count.into_range(),
        )
    }
}

/// [`copy_if`](crate::copy_if) as a [plan](crate::plan).
///
/// ```
/// # use scramjet::prelude::*;
/// let is_even = |x: i32| x % 2 == 0;
/// let plan = CopyIf::plan(&Par, is_even)?;
/// let mut scratch = Scratch::new(&Par, plan.scratch_bytes(5))?;
/// let (mut evens, mut count) = ([0; 5], [0]);
/// plan.run(&Par, &mut scratch, &[3, 8, 1, 6, 4], &mut evens, &mut count, is_even)?;
/// assert_eq!(evens[..count[0]], [8, 6, 4]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "cub::DeviceSelect::If")]
pub struct CopyIf<T, S: Space>(Plan<T, S>);

impl<T: Plain, S: Space> CopyIf<T, S> {
    /// Loads the kernels for the type of `pred`, which is not called.
    #[scramjet_macros::algorithm]
    pub fn plan(on: &impl Policy<Space = S>, pred: impl Fn(T) -> bool + Plain) -> Result<Self> {
        let load = |on: &_, len| {
            checked::select_into(on, Flow::new(any(on, len).view(), any(on, len)).map(keep_if(pred)), any(on, 1))
        };
        Plan::new(on, Budget::select::<T>(), load).map(Self)
    }

    /// The bytes of scratch that are enough for up to `len` items.
    pub fn scratch_bytes(&self, len: usize) -> usize {
        self.0.scratch_bytes(len)
    }

    /// Writes the items for which `pred` holds, in order, and to the first slot of `out_count` their number.
    ///
    /// `out` must be as long as the input, and cannot be `spare()`. Its slots after the count stay as they are.
    ///
    /// # Errors
    /// [`ScratchTooSmall`](crate::Error::ScratchTooSmall) if the scratch is smaller than the plan asks for.
    /// [`OutputTooShort`](crate::Error::OutputTooShort) if `out` is shorter than the input, or `out_count` is empty.
    #[scramjet_macros::algorithm]
    pub fn run(
        &self,
        on: &impl Policy<Space = S>,
        scratch: &mut Scratch<S>,
        input: impl Input<S, Item = T>,
        out: impl Output<S, Item = T>,
        out_count: impl Output<S, Item = usize>,
        pred: impl Fn(T) -> bool + Plain,
    ) -> Result<()> {
        let flow = Flow::new(input, out);
        checked::select_into(&self.0.lend(on, scratch, flow.len()?)?, flow.map(keep_if(pred)), out_count.into_range())
    }
}
