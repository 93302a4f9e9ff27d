//! Running folds that start again with each segment.

use crate::algorithm::scan::{EXCLUSIVE, INCLUSIVE};
use crate::checked::{self, Flow};
use crate::range::{InOut, Input, Output};
use crate::{Integer, Plain, Policy, Result};

/// An [`inclusive_scan`](crate::inclusive_scan) of each segment, written to the same indices of `out`.
///
/// Offsets, `op` and the sharing of work are as in [`segmented_reduce`](crate::segmented_reduce). Slots in no segment
/// stay as they are, so `spare()` needs offsets that start at 0.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut sums = [-1; 5];
/// segmented_inclusive_scan(&Par, &[1, 2, 3, 4, 5], &[1, 3, 5], &mut sums, op::plus)?;
/// assert_eq!(sums, [-1, 2, 5, 4, 9]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
/// [`OutputTooShort`](crate::Error::OutputTooShort) if `out` ends before the last segment. Nothing is then written.
#[doc(alias = "cub::DeviceSegmentedScan::InclusiveSegmentedScan", alias = "InclusiveSegmentedScan")]
#[doc(alias = "cub::DeviceSegmentedScan::InclusiveSegmentedSum")]
#[scramjet_macros::algorithm]
pub fn segmented_inclusive_scan<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
    out: impl Output<P::Space, Item = T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    checked::segmented_scan::<INCLUSIVE, T>(on, Flow::new(input, out), offsets.into_range(), None, op)
}

/// [`segmented_inclusive_scan`] in place.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut items = [1, 2, 3, 4, 5];
/// segmented_inclusive_scan_in_place(&Par, &mut items, &[1, 3, 5], op::plus)?;
/// assert_eq!(items, [1, 2, 5, 4, 9]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
#[doc(alias = "cub::DeviceSegmentedScan::InclusiveSegmentedScan")]
#[scramjet_macros::algorithm]
pub fn segmented_inclusive_scan_in_place<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    checked::segmented_scan::<INCLUSIVE, T>(on, Flow::in_place(data), offsets.into_range(), None, op)
}

/// [`segmented_inclusive_scan`] in which each segment starts from `init`.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut sums = [-1; 5];
/// segmented_inclusive_scan_from(&Par, &[1, 2, 3, 4, 5], &[1, 3, 5], &mut sums, 10, op::plus)?;
/// assert_eq!(sums, [-1, 12, 15, 14, 19]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
/// [`OutputTooShort`](crate::Error::OutputTooShort) if `out` ends before the last segment. Nothing is then written.
#[doc(alias = "cub::DeviceSegmentedScan::InclusiveSegmentedScanInit", alias = "InclusiveSegmentedScanInit")]
#[scramjet_macros::algorithm]
pub fn segmented_inclusive_scan_from<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
    out: impl Output<P::Space, Item = T>,
    init: T,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    checked::segmented_scan::<INCLUSIVE, T>(on, Flow::new(input, out), offsets.into_range(), Some(init), op)
}

/// [`segmented_inclusive_scan_from`] in place.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut items = [1, 2, 3, 4, 5];
/// segmented_inclusive_scan_from_in_place(&Par, &mut items, &[1, 3, 5], 10, op::plus)?;
/// assert_eq!(items, [1, 12, 15, 14, 19]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
#[doc(alias = "cub::DeviceSegmentedScan::InclusiveSegmentedScanInit")]
#[scramjet_macros::algorithm]
pub fn segmented_inclusive_scan_from_in_place<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
    init: T,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    checked::segmented_scan::<INCLUSIVE, T>(on, Flow::in_place(data), offsets.into_range(), Some(init), op)
}

/// An [`exclusive_scan`](crate::exclusive_scan) of each segment, each from `init`.
///
/// The last item of a segment is never given to `op`. All else is as in [`segmented_inclusive_scan`].
///
/// ```
/// # use scramjet::prelude::*;
/// let mut sums = [-1; 5];
/// segmented_exclusive_scan(&Par, &[1, 2, 3, 4, 5], &[1, 3, 5], &mut sums, 0, op::plus)?;
/// assert_eq!(sums, [-1, 0, 2, 0, 4]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
/// [`OutputTooShort`](crate::Error::OutputTooShort) if `out` ends before the last segment. Nothing is then written.
#[doc(alias = "cub::DeviceSegmentedScan::ExclusiveSegmentedScan", alias = "ExclusiveSegmentedScan")]
#[doc(alias = "cub::DeviceSegmentedScan::ExclusiveSegmentedSum")]
#[scramjet_macros::algorithm]
pub fn segmented_exclusive_scan<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
    out: impl Output<P::Space, Item = T>,
    init: T,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    checked::segmented_scan::<EXCLUSIVE, T>(on, Flow::new(input, out), offsets.into_range(), Some(init), op)
}

/// [`segmented_exclusive_scan`] in place.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut items = [1, 2, 3, 4, 5];
/// segmented_exclusive_scan_in_place(&Par, &mut items, &[1, 3, 5], 0, op::plus)?;
/// assert_eq!(items, [1, 0, 2, 0, 4]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large.
#[doc(alias = "cub::DeviceSegmentedScan::ExclusiveSegmentedScan")]
#[scramjet_macros::algorithm]
pub fn segmented_exclusive_scan_in_place<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    offsets: impl Input<P::Space, Item: Integer>,
    init: T,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    checked::segmented_scan::<EXCLUSIVE, T>(on, Flow::in_place(data), offsets.into_range(), Some(init), op)
}
