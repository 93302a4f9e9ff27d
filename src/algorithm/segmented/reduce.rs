//! Each segment folded into one item.

use crate::range::{Input, Output};
use crate::{Integer, Plain, Policy, Result, checked};

/// Writes to `out[s]` the fold of `init` and segment `s`, which is the items from `offsets[s]` up to `offsets[s + 1]`.
///
/// Offsets may start above 0, leave a tail and make empty segments, whose fold is `init`. Items in no segment are not
/// read. The work is shared by items, so one huge segment among tiny ones takes no longer than even ones.
///
/// The offsets are checked in each call, unless they are [`chunks`](crate::chunks) or a borrow of
/// [`Offsets`](crate::Offsets).
///
/// `op` should be associative but need not commute, and never gets items of two segments. The grouping depends only on
/// the policy, the device and the offsets, so sums of floats have the same bits on every run.
///
/// ```
/// # use scramjet::prelude::*;
/// let (items, offsets) = ([8, 6, 7, 5, 3, 0, 9], [0, 3, 3, 7]);
/// let mut sums = [0; 3];
/// segmented_reduce(&Par, &items, &offsets, &mut sums, 0, op::plus)?;
/// assert_eq!(sums, [21, 0, 17]);
///
/// // The least item of each row of 3, and its index.
/// let (mut least, rows) = ([(0, 0); 2], scramjet::chunks(3));
/// segmented_reduce(&Par, zip((&items[..6], counting(0))), rows, &mut least, (i32::MAX, usize::MAX), op::min)?;
/// assert_eq!(least, [(6, 1), (0, 5)]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
/// [`OutputTooShort`](crate::Error::OutputTooShort) if there are more segments than slots. Nothing is then written.
#[doc(alias = "cub::DeviceSegmentedReduce", alias = "DeviceSegmentedReduce")]
#[doc(alias = "cub::DeviceSegmentedReduce::Reduce", alias = "cub::DeviceSegmentedReduce::Sum")]
#[doc(alias = "cub::DeviceSegmentedReduce::Min", alias = "cub::DeviceSegmentedReduce::Max")]
#[doc(alias = "cub::DeviceSegmentedReduce::ArgMin", alias = "cub::DeviceSegmentedReduce::ArgMax")]
#[scramjet_macros::algorithm]
pub fn segmented_reduce<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
    out: impl Output<P::Space, Item = T>,
    init: T,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    checked::segmented_reduce(on, input.into_range(), offsets.into_range(), out.into_range(), init, op)
}
