//! Many items folded into one.

use crate::range::{Input, Output};
use crate::{Plain, Policy, Result, checked};

/// Folds `init` and then the items with `op`, which should be associative but need not commute.
///
/// `init` is used once, and `op` sees nothing but it, items and its own results. The grouping depends only on the
/// policy, the device and the length, so a sum of floats has the same bits on every run.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(reduce(&Par, &[1, 2, 3], 10, op::plus)?, 16);
///
/// let products = zip((&[1.0, 2.0], &[3.0, 4.0])).map(|(x, y)| x * y);
/// assert_eq!(reduce(&Par, products, 0.0, op::plus)?, 11.0);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Sums of floats
///
/// Policies group a sum differently, and more than its last digits can differ. [`Seq`](crate::Seq) adds from left to
/// right, as a loop does, so an `f32` sum of ones stops growing at 2^24. [`Par`](crate::Par) and a GPU add up partial
/// sums, and here give 20,000,000. For a long sum, `map` the items to `f64`, or call
/// [`reproducible_sum`](crate::reproducible_sum), whose bits are the same everywhere.
///
/// ```
/// # use scramjet::prelude::*;
/// let ones = constant(1.0f32).take(20_000_000);
/// assert_eq!(reduce(&Seq, ones, 0.0, op::plus)?, 16_777_216.0);
/// assert_eq!(reduce(&Par, ones, 0.0, op::plus)?, 20_000_000.0);
/// assert_eq!(reduce(&Seq, ones.map(f64::from), 0.0, op::plus)?, 20_000_000.0);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::reduce", alias = "thrust::transform_reduce")]
#[doc(alias = "transform_reduce", alias = "thrust::inner_product")]
#[doc(alias = "inner_product")]
#[doc(alias = "cub::DeviceReduce::Reduce", alias = "cub::DeviceReduce::Sum", alias = "cub::DeviceReduce::Min")]
#[doc(alias = "cub::DeviceReduce::Max", alias = "cub::DeviceReduce::TransformReduce")]
#[scramjet_macros::algorithm]
pub fn reduce<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    init: T,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<T> {
    Ok(checked::reduce(on, input.into_range(), Some(init), op)?.unwrap_or(init))
}

/// [`reduce`] into the first slot of `out`, so that the result can stay on the device.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut sums = Vector::with_capacity(&Par, 2)?;
/// reduce_into(&Par, 1..4, sums.spare(), 0, op::plus)?;
/// reduce_into(&Par, 1..5, sums.spare(), 0, op::plus)?;
/// assert_eq!(sums.to_vec()?, [6, 10]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::reduce_into")]
#[scramjet_macros::algorithm]
pub fn reduce_into<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    init: T,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    checked::reduce_into(on, input.into_range(), out.into_range(), Some(init), op)
}
