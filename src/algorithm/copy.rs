//! Items from one range to another, each to its own index.

use crate::checked::{self, Flow};
use crate::range::{InOut, Input, Output, zip};
use crate::{Plain, Policy, Result};

/// Writes each item to the same index of `out`, evaluating it once. An input with no end fills the output.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [0; 4];
/// copy(&Par, &[1, 2, 3], &mut out)?;
/// assert_eq!(out, [1, 2, 3, 0]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::copy", alias = "thrust::copy_n", alias = "copy_n")]
#[doc(alias = "cub::DeviceCopy::Copy")]
#[scramjet_macros::algorithm]
pub fn copy<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
) -> Result<()> {
    checked::for_each(on, Flow::new(input, out))
}

/// Exchanges the items of two ranges.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut a, mut b) = ([1, 2], [3, 4]);
/// swap_ranges(&Par, &mut a, &mut b)?;
/// assert_eq!((a, b), ([3, 4], [1, 2]));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::swap_ranges")]
#[scramjet_macros::algorithm]
pub fn swap_ranges<P: Policy, T: Plain>(
    on: &P,
    left: impl InOut<P::Space, Item = T>,
    right: impl InOut<P::Space, Item = T>,
) -> Result<()> {
    checked::for_each(on, Flow::in_place(zip((left, right))).map(swapped))
}

pub(super) fn swapped<T>((a, b): (T, T)) -> (T, T) {
    (b, a)
}
