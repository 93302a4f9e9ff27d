//! A function called for its effect.

use crate::range::{Input, discard};
use crate::{Plain, Policy, Result, transform};

/// Calls `f` once with each item, in any order and on any thread.
///
/// `f` has its effect through an [`AtomicView`](crate::AtomicView). To change the items, use
/// [`transform_in_place`](crate::transform_in_place).
///
/// ```
/// # use scramjet::prelude::*;
/// let mut seen = Vector::filled(&Par, 4, 0u32)?;
/// let marks = seen.atomic_view();
/// for_each(&Par, &[3, 1, 3], move |i| marks.store(i, 1))?;
/// assert_eq!(seen.to_vec()?, [0, 1, 0, 1]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::for_each", alias = "thrust::for_each_n")]
#[doc(alias = "for_each_n", alias = "cub::Bulk")]
#[doc(alias = "Bulk")]
#[doc(alias = "cub::DeviceFor::Bulk", alias = "cub::DeviceFor::ForEach", alias = "cub::DeviceFor::ForEachCopy")]
#[doc(alias = "cub::DeviceFor::ForEachN", alias = "cub::DeviceFor::ForEachCopyN")]
#[doc(alias = "cub::DeviceFor::ForEachInExtents", alias = "cub::DeviceFor::ForEachInLayout")]
#[scramjet_macros::algorithm]
pub fn for_each<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    f: impl Fn(T) + Plain,
) -> Result<()> {
    transform(on, input, discard(), f)
}
