//! The items that pass a test.

use crate::checked::{self, Flow};
use crate::range::{Input, Output};
use crate::{Plain, Policy, Result};
use scramjet_kernels::range::Flagged;

/// Writes the items for which `pred` holds, in order, and gives their number. `pred` is called once for each item.
///
/// `out` may be exactly as long as the result. Its other slots stay as they are.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut evens = [0; 5];
/// let n = copy_if(&Par, &[3, 8, 1, 6, 4], &mut evens, |x| x % 2 == 0)?;
/// assert_eq!(evens[..n], [8, 6, 4]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::copy_if")]
#[doc(alias = "cub::DeviceSelect::If")]
#[scramjet_macros::algorithm]
pub fn copy_if<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    pred: impl Fn(T) -> bool + Plain,
) -> Result<usize> {
    checked::select(on, Flow::new(input, out).map(keep_if(pred)))
}

/// [`copy_if`] of the items where `flags` is `true`. Elsewhere a lazy input is not evaluated.
///
/// ```
/// # use scramjet::prelude::*;
/// let (divisors, mut out) = ([4, 0, 3], [0; 2]);
/// let quotients = divisors.as_slice().into_range().map(|x| 12 / x);
/// copy_where(&Par, quotients, &[true, false, true], &mut out)?;
/// assert_eq!(out, [3, 4]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::copy_if", alias = "copy_if")]
#[doc(alias = "cub::DeviceSelect::Flagged", alias = "cub::DeviceSelect::FlaggedIf")]
#[scramjet_macros::algorithm]
pub fn copy_where<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    flags: impl Input<P::Space, Item = bool>,
    out: impl Output<P::Space, Item = T>,
) -> Result<usize> {
    checked::select(on, Flow::new(input, out).stenciled(flags.into_range()))
}

pub(crate) fn keep_if<T: Plain>(pred: impl Fn(T) -> bool + Plain) -> impl Fn(T) -> Flagged<T> + Plain {
    move |item| Flagged::new(pred(item), item)
}
