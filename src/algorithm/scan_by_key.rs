//! Running folds that start again with each run of equal keys.

use super::scan::{EXCLUSIVE, INCLUSIVE};
use crate::base::combinator::starts_run;
use crate::checked::{Flow, scan};
use crate::range::sealed::{Readable, Writable};
use crate::range::{InOut, Input, Output, Range, WithNext, WithPrevious};
use crate::{Plain, Policy, Result, op};

/// An [`inclusive_scan`](crate::inclusive_scan) of each run of adjacent equal keys.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut sums = [0; 5];
/// inclusive_scan_by_key(&Par, b"aabba", &[1, 2, 3, 4, 5], &mut sums, op::plus)?;
/// assert_eq!(sums, [1, 3, 3, 7, 5]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::inclusive_scan_by_key")]
#[doc(alias = "cub::DeviceScan::InclusiveScanByKey", alias = "cub::DeviceScan::InclusiveSumByKey")]
#[scramjet_macros::algorithm]
pub fn inclusive_scan_by_key<P: Policy, K: Plain + PartialEq, V: Plain>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    values: impl Input<P::Space, Item = V>,
    out: impl Output<P::Space, Item = V>,
    op: impl Fn(V, V) -> V + Plain,
) -> Result<()> {
    inclusive_scan_by_key_by(on, keys, values, out, op::equal, op)
}

/// [`inclusive_scan_by_key`] where a run goes on while `eq(previous, key)`. That need not be an equivalence.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut ranks = [0; 4];
/// inclusive_scan_by_key_by(&Par, &[1, 2, 3, 9], constant(1), &mut ranks, |a, b| b == a + 1, op::plus)?;
/// assert_eq!(ranks, [1, 2, 3, 1]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::inclusive_scan_by_key")]
#[scramjet_macros::algorithm]
pub fn inclusive_scan_by_key_by<P: Policy, K: Plain, V: Plain>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    values: impl Input<P::Space, Item = V>,
    out: impl Output<P::Space, Item = V>,
    eq: impl Fn(K, K) -> bool + Plain,
    op: impl Fn(V, V) -> V + Plain,
) -> Result<()> {
    inclusive(on, keys.into_range(), Flow::new(values, out), eq, op)
}

/// [`inclusive_scan_by_key`] in place.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut values = [1, 2, 3, 4, 5];
/// inclusive_scan_by_key_in_place(&Par, b"aabba", &mut values, op::plus)?;
/// assert_eq!(values, [1, 3, 3, 7, 5]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::inclusive_scan_by_key")]
#[scramjet_macros::algorithm]
pub fn inclusive_scan_by_key_in_place<P: Policy, K: Plain + PartialEq, V: Plain>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    values: impl InOut<P::Space, Item = V>,
    op: impl Fn(V, V) -> V + Plain,
) -> Result<()> {
    inclusive_scan_by_key_in_place_by(on, keys, values, op::equal, op)
}

/// [`inclusive_scan_by_key_by`] in place.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut values = [1, 2, 3];
/// inclusive_scan_by_key_in_place_by(&Par, &[11, 19, 20], &mut values, |a, b| a / 10 == b / 10, op::plus)?;
/// assert_eq!(values, [1, 3, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::inclusive_scan_by_key")]
#[scramjet_macros::algorithm]
pub fn inclusive_scan_by_key_in_place_by<P: Policy, K: Plain, V: Plain>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    values: impl InOut<P::Space, Item = V>,
    eq: impl Fn(K, K) -> bool + Plain,
    op: impl Fn(V, V) -> V + Plain,
) -> Result<()> {
    inclusive(on, keys.into_range(), Flow::in_place(values), eq, op)
}

/// An [`exclusive_scan`](crate::exclusive_scan) of each run of adjacent equal keys, each from `init`.
///
/// The last value of a run is never given to `op`.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut sums = [0; 5];
/// exclusive_scan_by_key(&Par, b"aabba", &[1, 2, 3, 4, 5], &mut sums, 10, op::plus)?;
/// assert_eq!(sums, [10, 11, 10, 13, 10]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::exclusive_scan_by_key")]
#[doc(alias = "cub::DeviceScan::ExclusiveScanByKey", alias = "cub::DeviceScan::ExclusiveSumByKey")]
#[scramjet_macros::algorithm]
pub fn exclusive_scan_by_key<P: Policy, K: Plain + PartialEq, V: Plain>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    values: impl Input<P::Space, Item = V>,
    out: impl Output<P::Space, Item = V>,
    init: V,
    op: impl Fn(V, V) -> V + Plain,
) -> Result<()> {
    exclusive_scan_by_key_by(on, keys, values, out, init, op::equal, op)
}

/// [`exclusive_scan_by_key`] where a run goes on while `eq(previous, key)`. That need not be an equivalence.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut ranks = [0; 4];
/// exclusive_scan_by_key_by(&Par, &[1, 2, 3, 9], constant(1), &mut ranks, 0, |a, b| b == a + 1, op::plus)?;
/// assert_eq!(ranks, [0, 1, 2, 0]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::exclusive_scan_by_key")]
#[scramjet_macros::algorithm]
pub fn exclusive_scan_by_key_by<P: Policy, K: Plain, V: Plain>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    values: impl Input<P::Space, Item = V>,
    out: impl Output<P::Space, Item = V>,
    init: V,
    eq: impl Fn(K, K) -> bool + Plain,
    op: impl Fn(V, V) -> V + Plain,
) -> Result<()> {
    exclusive(on, keys.into_range(), Flow::new(values, out), init, eq, op)
}

/// [`exclusive_scan_by_key`] in place.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut values = [1, 2, 3, 4, 5];
/// exclusive_scan_by_key_in_place(&Par, b"aabba", &mut values, 0, op::plus)?;
/// assert_eq!(values, [0, 1, 0, 3, 0]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "thrust::exclusive_scan_by_key")]
#[scramjet_macros::algorithm]
pub fn exclusive_scan_by_key_in_place<P: Policy, K: Plain + PartialEq, V: Plain>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    values: impl InOut<P::Space, Item = V>,
    init: V,
    op: impl Fn(V, V) -> V + Plain,
) -> Result<()> {
    exclusive_scan_by_key_in_place_by(on, keys, values, init, op::equal, op)
}

/// [`exclusive_scan_by_key_by`] in place.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut values = [1, 2, 3];
/// exclusive_scan_by_key_in_place_by(&Par, &[11, 19, 20], &mut values, 0, |a, b| a / 10 == b / 10, op::plus)?;
/// assert_eq!(values, [0, 1, 0]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::exclusive_scan_by_key")]
#[scramjet_macros::algorithm]
pub fn exclusive_scan_by_key_in_place_by<P: Policy, K: Plain, V: Plain>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    values: impl InOut<P::Space, Item = V>,
    init: V,
    eq: impl Fn(K, K) -> bool + Plain,
    op: impl Fn(V, V) -> V + Plain,
) -> Result<()> {
    exclusive(on, keys.into_range(), Flow::in_place(values), init, eq, op)
}

/// A value, and whether a fold starts again with it.
/// The flag is 0 or 1. It is a whole word, which kernels move more cheaply than a byte.
type Term<V> = (u32, V);

#[track_caller]
fn inclusive<K: Plain, V: Plain>(
    on: &impl Policy,
    keys: impl Readable<Item = K>,
    values: Flow<impl Readable<Item = V>, impl Writable<Item = V>>,
    eq: impl Fn(K, K) -> bool + Plain,
    op: impl Fn(V, V) -> V + Plain,
) -> Result<()> {
    let terms = values.beside(WithPrevious(keys).map(starts_run(eq)).map(u32::from));
    scan::<INCLUSIVE, _>(on, terms.map_write(value), None, restarting(op))
}

/// The last value of a run is in no fold, so its term is the `init` of the next run.
#[track_caller]
fn exclusive<K: Plain, V: Plain>(
    on: &impl Policy,
    keys: impl Readable<Item = K>,
    values: Flow<impl Readable<Item = V>, impl Writable<Item = V>>,
    init: V,
    eq: impl Fn(K, K) -> bool + Plain,
    op: impl Fn(V, V) -> V + Plain,
) -> Result<()> {
    let len = values.len_beside(&keys)?;
    let terms = values.beside(WithNext(keys.take(len))).map(init_at_end_of_run(init, eq));
    scan::<EXCLUSIVE, _>(on, terms.map_write(value), Some((1, init)), restarting(op))
}

fn init_at_end_of_run<K, V: Plain>(
    init: V,
    eq: impl Fn(K, K) -> bool + Plain,
) -> impl Fn(((K, Option<K>), V)) -> Term<V> + Plain {
    move |((key, next), value)| if next.is_some_and(|next| eq(key, next)) { (0, value) } else { (1, init) }
}

fn restarting<V>(op: impl Fn(V, V) -> V + Plain) -> impl Fn(Term<V>, Term<V>) -> Term<V> + Plain {
    move |a, b| (a.0 | b.0, if b.0 != 0 { b.1 } else { op(a.1, b.1) })
}

fn value<V>((_, value): Term<V>) -> V {
    value
}
