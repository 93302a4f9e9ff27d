//! Each item compared or combined with its neighbour.

use super::scan::EXCLUSIVE;
use crate::base::combinator::{not, starts_run};
use crate::checked::{self, Flow};
use crate::range::{InOut, Input, Output, WithPrevious};
use crate::{Plain, Policy, Result, find_if, op};

/// Writes the first item, and then `op(item, previous)` for each of the others.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut gaps = [0; 4];
/// adjacent_difference(&Par, &[3, 4, 8, 9], &mut gaps, op::minus)?;
/// assert_eq!(gaps, [3, 1, 4, 1]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::adjacent_difference")]
#[doc(alias = "cub::DeviceAdjacentDifference::SubtractLeftCopy")]
#[doc(alias = "cub::DeviceAdjacentDifference::SubtractRightCopy")]
#[scramjet_macros::algorithm]
pub fn adjacent_difference<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    checked::for_each(on, Flow::new(input, out).with_previous().map(difference(op)))
}

/// [`adjacent_difference`] in place, in one pass and with no copy of the data.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut offsets = [3, 4, 8, 9];
/// adjacent_difference_in_place(&Par, &mut offsets, op::minus)?;
/// assert_eq!(offsets, [3, 1, 4, 1]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::adjacent_difference")]
#[doc(alias = "cub::DeviceAdjacentDifference::SubtractLeft", alias = "cub::DeviceAdjacentDifference::SubtractRight")]
#[scramjet_macros::algorithm]
pub fn adjacent_difference_in_place<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    // A neighbour may have been overwritten already, so a scan hands it on: its fold is the latest term.
    fn as_term<T: Copy>(item: T) -> (Option<T>, T) {
        (Some(item), item)
    }
    fn latest<T>(_: T, term: T) -> T {
        term
    }
    let flow = Flow::in_place(data).map(as_term).map_write(difference(op));
    checked::scan_with_payloads::<EXCLUSIVE, _, _, _>(on, flow, Some(None), latest)
}

/// The first position of an item that equals the next one. It stops early, as [`find_if`] does.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(adjacent_find(&Par, &[1, 2, 5, 5, 2])?, Some(2));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[scramjet_macros::algorithm]
pub fn adjacent_find<P: Policy, T: Plain + PartialEq>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
) -> Result<Option<usize>> {
    adjacent_find_by(on, input, op::equal)
}

/// The first position at which `eq(item, next)` holds.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(adjacent_find_by(&Par, &[1, 2, 7, 8], |a, b| b - a > 1)?, Some(1));
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn adjacent_find_by<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    eq: impl Fn(T, T) -> bool + Plain,
) -> Result<Option<usize>> {
    let second = find_if(on, WithPrevious(input.into_range()), not(starts_run(eq)))?;
    Ok(second.map(|second| second - 1))
}

fn difference<T: Plain>(op: impl Fn(T, T) -> T + Plain) -> impl Fn((Option<T>, T)) -> T + Plain {
    move |(previous, item)| previous.map_or(item, |previous| op(item, previous))
}
