//! Items moved along by a fixed distance.

use crate::checked::{self, Flow};
use crate::range::{InOut, Input, Output, Range, counting};
use crate::{Error, Plain, Policy, Result, copy, reverse};

/// Moves the items from `mid` on to the front, and the first `mid` to the back, with no scratch.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut numbers = [1, 2, 3, 4, 5];
/// rotate(&Par, &mut numbers, 2)?;
/// assert_eq!(numbers, [3, 4, 5, 1, 2]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](Error::InvalidArgument) if `mid` is past the end.
#[doc(alias = "rotate_left")]
#[scramjet_macros::algorithm]
pub fn rotate<P: Policy, T: Plain>(on: &P, data: impl InOut<P::Space, Item = T>, mid: usize) -> Result<()> {
    let mut data = data.into_range();
    let len = len_around(&data, mid)?;
    let steps = &on.for_inner_jobs();
    for (on, part) in [(steps, 0..mid), (steps, mid..len), (on, 0..len)] {
        reverse(on, (&mut data).take(part.end).skip(part.start))?;
    }
    Ok(())
}

/// Writes the items from `mid` on, and then the first `mid`.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [0; 5];
/// rotate_copy(&Par, 1..6, &mut out, 2)?;
/// assert_eq!(out, [3, 4, 5, 1, 2]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
/// [`InvalidArgument`](Error::InvalidArgument) if `mid` is past the end.
#[scramjet_macros::algorithm]
pub fn rotate_copy<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    mid: usize,
) -> Result<()> {
    let input = input.into_range();
    len_around(&input, mid)?;
    copy(on, input.skip(mid).chain(input.take(mid)), out)
}

/// Moves each item `n` slots towards the front, in one pass. The first `n` are lost, and the last `n` slots keep theirs.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut numbers = [1, 2, 3, 4, 5];
/// shift_left(&Par, &mut numbers, 2)?;
/// assert_eq!(numbers, [3, 4, 5, 4, 5]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn shift_left<P: Policy, T: Plain>(on: &P, data: impl InOut<P::Space, Item = T>, n: usize) -> Result<()> {
    checked::select(on, Flow::in_place(data).stenciled(counting(0).map(at_least(n)))).map(drop)
}

/// Moves each item `n` slots towards the back, in one pass. The last `n` are lost, and the first `n` slots keep theirs.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut numbers = [1, 2, 3, 4, 5];
/// shift_right(&Par, &mut numbers, 2)?;
/// assert_eq!(numbers, [1, 2, 1, 2, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn shift_right<P: Policy, T: Plain>(on: &P, data: impl InOut<P::Space, Item = T>, n: usize) -> Result<()> {
    shift_left(on, data.into_range().rev(), n)
}

/// The length of a range that is to be rotated about `mid`.
fn len_around(range: &impl Range, mid: usize) -> Result<usize> {
    match range.try_len()? {
        len if mid <= len => Ok(len),
        len => Err(Error::invalid_argument(format!("cannot rotate {len} items about position {mid}"))),
    }
}

fn at_least<T: Plain + Ord>(n: T) -> impl Fn(T) -> bool + Plain {
    move |i| i >= n
}
