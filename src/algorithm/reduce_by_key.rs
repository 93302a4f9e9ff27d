//! One fold for each run of equal keys.

use crate::range::{Input, Output};
use crate::{Plain, Policy, Result, checked, op};

/// Writes the first key of each run of adjacent equal keys and the fold of its values, and gives the number of runs.
///
/// `op` must be associative, but need not commute. It sees only values of one run, and folds of them. Floats give the
/// same bits on every call, for one policy, device and length. The outputs need only be as long as the result.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut keys, mut sums) = ([0; 3], [0; 3]);
/// assert_eq!(reduce_by_key(&Par, b"aabba", &[1, 2, 3, 4, 5], &mut keys, &mut sums, op::plus)?, 3);
/// assert_eq!((&keys, sums), (b"aba", [3, 7, 5]));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if keys and values differ in length.
#[doc(alias = "thrust::reduce_by_key", alias = "cub::DeviceReduce::ReduceByKey")]
#[scramjet_macros::algorithm]
pub fn reduce_by_key<P: Policy, K: Plain + PartialEq, V: Plain>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    values: impl Input<P::Space, Item = V>,
    out_keys: impl Output<P::Space, Item = K>,
    out_values: impl Output<P::Space, Item = V>,
    op: impl Fn(V, V) -> V + Plain,
) -> Result<usize> {
    reduce_by_key_by(on, keys, values, out_keys, out_values, op::equal, op)
}

/// [`reduce_by_key`] where a run goes on while `eq(previous, key)`.
///
/// `eq` is called once for each pair of neighbours in the input, so it need not be an equivalence.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut starts, mut lengths) = ([0; 2], [0; 2]);
/// reduce_by_key_by(&Par, &[1, 2, 3, 9], constant(1), &mut starts, &mut lengths, |a, b| b == a + 1, op::plus)?;
/// assert_eq!((starts, lengths), ([1, 9], [3, 1]));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// As for [`reduce_by_key`].
#[doc(alias = "thrust::reduce_by_key")]
#[scramjet_macros::algorithm]
pub fn reduce_by_key_by<P: Policy, K: Plain, V: Plain>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    values: impl Input<P::Space, Item = V>,
    out_keys: impl Output<P::Space, Item = K>,
    out_values: impl Output<P::Space, Item = V>,
    eq: impl Fn(K, K) -> bool + Plain,
    op: impl Fn(V, V) -> V + Plain,
) -> Result<usize> {
    let (input, output) = ((keys.into_range(), values.into_range()), (out_keys.into_range(), out_values.into_range()));
    checked::reduce_by_key(on, input, output, eq, op)
}
