//! The first item of each run of equal ones.

use crate::base::combinator::starts_run;
use crate::checked::{self, Flow};
use crate::range::{InOut, Input, Output};
use crate::{Plain, Policy, Result, op};
use scramjet_kernels::range::Flagged;

/// Moves the first item of each run of adjacent equal items to the front, in order, and gives their number.
///
/// The slots after them hold unspecified items.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut numbers = [4, 4, 1, 4, 4];
/// let n = unique(&Par, &mut numbers)?;
/// assert_eq!(numbers[..n], [4, 1, 4]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::unique")]
#[scramjet_macros::algorithm]
pub fn unique<P: Policy, T: Plain + PartialEq>(on: &P, data: impl InOut<P::Space, Item = T>) -> Result<usize> {
    unique_by(on, data, op::equal)
}

/// [`unique`] where a run goes on while `eq(previous, item)`.
///
/// `eq` is called once for each pair of neighbours in the input, so it need not be an equivalence.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut numbers = [0, 1, 2, 7, 8];
/// let n = unique_by(&Par, &mut numbers, |a, b| b - a <= 1)?;
/// assert_eq!(numbers[..n], [0, 7]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::unique")]
#[scramjet_macros::algorithm]
pub fn unique_by<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    eq: impl Fn(T, T) -> bool + Plain,
) -> Result<usize> {
    checked::select(on, Flow::in_place(data).with_previous().map(first_of_run(eq)))
}

/// Writes the first item of each run of adjacent equal items, and gives their number.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [0; 3];
/// assert_eq!(unique_copy(&Par, &[4, 4, 1, 4, 4], &mut out)?, 3);
/// assert_eq!(out, [4, 1, 4]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "thrust::unique_copy")]
#[doc(alias = "cub::DeviceSelect::Unique")]
#[scramjet_macros::algorithm]
pub fn unique_copy<P: Policy, T: Plain + PartialEq>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
) -> Result<usize> {
    unique_copy_by(on, input, out, op::equal)
}

/// [`unique_copy`] with the runs of [`unique_by`].
///
/// ```
/// # use scramjet::prelude::*;
/// let mut out = [0; 2];
/// unique_copy_by(&Par, &[11, 19, 20, 25], &mut out, |a, b| a / 10 == b / 10)?;
/// assert_eq!(out, [11, 20]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::unique_copy")]
#[scramjet_macros::algorithm]
pub fn unique_copy_by<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    eq: impl Fn(T, T) -> bool + Plain,
) -> Result<usize> {
    checked::select(on, Flow::new(input, out).with_previous().map(first_of_run(eq)))
}

/// [`unique`] of keys, each of which takes its value along.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut keys, mut values) = ([4, 4, 1], ['a', 'b', 'c']);
/// let n = unique_by_key(&Par, &mut keys, &mut values)?;
/// assert_eq!(values[..n], ['a', 'c']);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::unique_by_key")]
#[scramjet_macros::algorithm]
pub fn unique_by_key<P: Policy, K: Plain + PartialEq, V: Plain>(
    on: &P,
    keys: impl InOut<P::Space, Item = K>,
    values: impl InOut<P::Space, Item = V>,
) -> Result<usize> {
    unique_by_key_by(on, keys, values, op::equal)
}

/// [`unique_by_key`] with the runs of [`unique_by`].
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut keys, mut values) = ([11, 19, 20], ['a', 'b', 'c']);
/// let n = unique_by_key_by(&Par, &mut keys, &mut values, |a, b| a / 10 == b / 10)?;
/// assert_eq!(values[..n], ['a', 'c']);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::unique_by_key")]
#[scramjet_macros::algorithm]
pub fn unique_by_key_by<P: Policy, K: Plain, V: Plain>(
    on: &P,
    keys: impl InOut<P::Space, Item = K>,
    values: impl InOut<P::Space, Item = V>,
    eq: impl Fn(K, K) -> bool + Plain,
) -> Result<usize> {
    checked::select(on, Flow::in_place(keys).with_previous().zip(Flow::in_place(values)).map(first_pair_of_run(eq)))
}

/// [`unique_copy`] of keys, each of which takes its value along.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut starts = [0; 3];
/// unique_by_key_copy(&Par, &[4, 4, 1, 4, 4], counting(0), discard(), &mut starts)?;
/// assert_eq!(starts, [0, 2, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::unique_by_key_copy")]
#[doc(alias = "cub::DeviceSelect::UniqueByKey")]
#[scramjet_macros::algorithm]
pub fn unique_by_key_copy<P: Policy, K: Plain + PartialEq, V: Plain>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    values: impl Input<P::Space, Item = V>,
    out_keys: impl Output<P::Space, Item = K>,
    out_values: impl Output<P::Space, Item = V>,
) -> Result<usize> {
    unique_by_key_copy_by(on, keys, values, out_keys, out_values, op::equal)
}

/// [`unique_by_key_copy`] with the runs of [`unique_by`].
///
/// ```
/// # use scramjet::prelude::*;
/// let mut starts = [0; 2];
/// unique_by_key_copy_by(&Par, &[11, 19, 20], counting(0), discard(), &mut starts, |a, b| a / 10 == b / 10)?;
/// assert_eq!(starts, [0, 2]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::unique_by_key_copy")]
#[scramjet_macros::algorithm]
pub fn unique_by_key_copy_by<P: Policy, K: Plain, V: Plain>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    values: impl Input<P::Space, Item = V>,
    out_keys: impl Output<P::Space, Item = K>,
    out_values: impl Output<P::Space, Item = V>,
    eq: impl Fn(K, K) -> bool + Plain,
) -> Result<usize> {
    let pairs = Flow::new(keys, out_keys).with_previous().zip(Flow::new(values, out_values));
    checked::select(on, pairs.map(first_pair_of_run(eq)))
}

/// An item after the one before it, if any.
type Neighbours<T> = (Option<T>, T);

fn first_of_run<T: Plain>(eq: impl Fn(T, T) -> bool + Plain) -> impl Fn(Neighbours<T>) -> Flagged<T> + Plain {
    move |items| Flagged::new(starts_run(eq)(items), items.1)
}

pub(crate) fn first_pair_of_run<K: Plain, V: Plain>(
    eq: impl Fn(K, K) -> bool + Plain,
) -> impl Fn((Neighbours<K>, V)) -> Flagged<(K, V)> + Plain {
    move |(keys, value)| Flagged::new(starts_run(eq)(keys), (keys.1, value))
}
