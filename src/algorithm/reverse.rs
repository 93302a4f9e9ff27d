//! Items from last to first.

use super::copy::swapped;
use crate::checked::{self, Flow};
use crate::range::{InOut, Input, MirroredPairs, Output, Range};
use crate::{Plain, Policy, Result, copy};

/// Reverses the items, with no scratch.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut numbers = [1, 2, 3];
/// reverse(&Par, &mut numbers)?;
/// assert_eq!(numbers, [3, 2, 1]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::reverse")]
#[scramjet_macros::algorithm]
pub fn reverse<P: Policy, T: Plain>(on: &P, data: impl InOut<P::Space, Item = T>) -> Result<()> {
    checked::for_each(on, Flow::in_place(MirroredPairs(data.into_range())).map(swapped))
}

/// Writes the items from last to first.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [0; 3];
/// reverse_copy(&Par, 1..4, &mut out)?;
/// assert_eq!(out, [3, 2, 1]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::reverse_copy")]
#[scramjet_macros::algorithm]
pub fn reverse_copy<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
) -> Result<()> {
    copy(on, input.into_range().rev(), out)
}
