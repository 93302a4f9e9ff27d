//! Running folds.

use crate::checked::{Flow, scan};
use crate::range::{InOut, Input, Output};
use crate::{Plain, Policy, Result};

/// Writes to `out[i]` the fold of the items up to and including item `i`.
///
/// `op` should be associative but need not commute, and sees nothing but items and its own results. The grouping depends
/// only on the policy, the device and the length, so sums of floats have the same bits on every run.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut sums = [0; 4];
/// inclusive_scan(&Par, &[3, 1, 4, 1], &mut sums, op::plus)?;
/// assert_eq!(sums, [3, 4, 8, 9]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Running sums of floats
///
/// On a GPU, neighbouring sums are grouped differently and so round differently. A running sum of floats can therefore
/// fall, though no item is negative, and is not fit for a binary search. This holds for every scan. A running maximum
/// is exact, so a second scan puts the sums in order:
///
/// ```
/// # use scramjet::prelude::*;
/// # let on = Par;
/// let weights = tabulated(100_000, |i| (-((i * 7 % 31) as f32)).exp());
/// let mut sums = Vector::with_capacity(&on, 100_000)?;
/// inclusive_scan(&on, weights, sums.spare(), op::plus)?;
/// inclusive_scan_in_place(&on, &mut sums, op::max)?;
/// assert!(is_sorted(&on, &sums)?);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// The sums may still rise at an item that is 0. Where that matters, scale the weights to integers, whose sums are exact.
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::inclusive_scan", alias = "thrust::transform_inclusive_scan")]
#[doc(alias = "transform_inclusive_scan")]
#[doc(alias = "cub::DeviceScan::InclusiveScan", alias = "cub::DeviceScan::InclusiveSum")]
#[scramjet_macros::algorithm]
pub fn inclusive_scan<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    scan::<INCLUSIVE, T>(on, Flow::new(input, out), None, op)
}

/// [`inclusive_scan`] in place.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut record = [3, 1, 4, 1];
/// inclusive_scan_in_place(&Par, &mut record, op::max)?;
/// assert_eq!(record, [3, 3, 4, 4]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::inclusive_scan")]
#[scramjet_macros::algorithm]
pub fn inclusive_scan_in_place<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    scan::<INCLUSIVE, T>(on, Flow::in_place(data), None, op)
}

/// [`inclusive_scan`] in which every fold starts from `init`.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut balance = [0; 3];
/// inclusive_scan_from(&Par, &[5, -20, 1], &mut balance, 100, op::plus)?;
/// assert_eq!(balance, [105, 85, 86]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::inclusive_scan")]
#[doc(alias = "cub::DeviceScan::InclusiveScanInit")]
#[scramjet_macros::algorithm]
pub fn inclusive_scan_from<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    init: T,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    scan::<INCLUSIVE, T>(on, Flow::new(input, out), Some(init), op)
}

/// [`inclusive_scan_from`] in place.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut balance = [5, -20, 1];
/// inclusive_scan_from_in_place(&Par, &mut balance, 100, op::plus)?;
/// assert_eq!(balance, [105, 85, 86]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::inclusive_scan")]
#[scramjet_macros::algorithm]
pub fn inclusive_scan_from_in_place<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    init: T,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    scan::<INCLUSIVE, T>(on, Flow::in_place(data), Some(init), op)
}

/// Writes to `out[i]` the fold of `init` and the items before item `i`. The last item is never given to `op`.
///
/// The guarantees are those of [`inclusive_scan`].
///
/// ```
/// # use scramjet::prelude::*;
/// let mut offsets = [0; 4];
/// exclusive_scan(&Par, &[3, 1, 4, 1], &mut offsets, 0, op::plus)?;
/// assert_eq!(offsets, [0, 3, 4, 8]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::exclusive_scan", alias = "thrust::transform_exclusive_scan")]
#[doc(alias = "transform_exclusive_scan")]
#[doc(alias = "cub::DeviceScan::ExclusiveScan", alias = "cub::DeviceScan::ExclusiveSum")]
#[scramjet_macros::algorithm]
pub fn exclusive_scan<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    init: T,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    scan::<EXCLUSIVE, T>(on, Flow::new(input, out), Some(init), op)
}

/// [`exclusive_scan`] in place.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut sizes = [3, 1, 4, 1];
/// exclusive_scan_in_place(&Par, &mut sizes, 0, op::plus)?;
/// assert_eq!(sizes, [0, 3, 4, 8]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::exclusive_scan")]
#[scramjet_macros::algorithm]
pub fn exclusive_scan_in_place<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    init: T,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    scan::<EXCLUSIVE, T>(on, Flow::in_place(data), Some(init), op)
}

pub(crate) const INCLUSIVE: bool = false;
pub(crate) const EXCLUSIVE: bool = true;
