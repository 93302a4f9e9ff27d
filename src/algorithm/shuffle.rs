//! Items in a random order.

use crate::random::shuffled;
use crate::range::{InOut, Input, Output, Range};
use crate::{Plain, Policy, Result, collect, gather};

/// Puts the items in a random order. It takes scratch for one copy of the data.
///
/// The order depends only on the seed and the length, so it is the same under every policy. It is not Thrust's.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut one, mut other) = ([1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 6]);
/// shuffle(&Par, &mut one, 7)?;
/// shuffle(&Seq, &mut other, 7)?;
/// assert!(one == other && !one.is_sorted());
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
#[doc(alias = "thrust::shuffle")]
#[scramjet_macros::algorithm]
pub fn shuffle<P: Policy, T: Plain>(on: &P, data: impl InOut<P::Space, Item = T>, seed: u64) -> Result<()> {
    let data = data.into_range();
    shuffle_copy(on, &collect(&on.for_inner_jobs(), &data)?, data, seed)
}

/// Writes the items in the order that [`shuffle`] would give them. Each is evaluated once, and there is no scratch.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut order = [0; 6];
/// shuffle_copy(&Par, 0..6, &mut order, 7)?;
/// assert_eq!(to_vec(&Par, scramjet::random::shuffled(6, 7))?, order);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if the input has no end.
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::shuffle_copy")]
#[scramjet_macros::algorithm]
pub fn shuffle_copy<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    seed: u64,
) -> Result<()> {
    let input = input.into_range();
    gather(on, shuffled(input.try_len()?, seed), input, out)
}
