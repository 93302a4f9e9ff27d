//! The permutation that sorts.

use crate::range::{Input, Range};
use crate::{Ordered, Plain, Policy, Result, Vector, collect, sort_by_key, sort_by_key_by};

/// The positions of the items in sorted order. Equal items keep theirs.
///
/// Each item is evaluated once. Beside its result, the call takes scratch for two copies of the items and one of the
/// positions.
///
/// ```
/// # use scramjet::prelude::*;
/// let order = argsort(&Par, &[2.0, f32::NAN, 1.0, -0.0, 0.0])?;
/// assert_eq!(order.to_vec()?, [3, 4, 2, 0, 1]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
pub fn argsort<P: Policy, T: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
) -> Result<Vector<usize, P::Space>> {
    let mut keys = collect(on, input)?;
    let mut order = collect(on, 0..keys.len())?;
    sort_by_key(on, &mut keys, &mut order)?;
    Ok(order)
}

/// [`argsort`] by `less`.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(argsort_by(&Par, &["b", "c", "a"], |a, b| a < b)?.to_vec()?, [2, 0, 1]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
/// [`LawlessOrder`](crate::Error::LawlessOrder) may report a `less` that is no order; no item is lost.
pub fn argsort_by<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<Vector<usize, P::Space>> {
    let mut keys = collect(on, input)?;
    let mut order = collect(on, 0..keys.len())?;
    sort_by_key_by(on, &mut keys, &mut order, less)?;
    Ok(order)
}

/// [`argsort`] on a key function, which is called once for each item.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(argsort_on(&Par, &[1, 3, 2], std::cmp::Reverse)?.to_vec()?, [1, 2, 0]);
/// # Ok::<(), scramjet::Error>(())
/// ```
pub fn argsort_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    key: impl Fn(T) -> K + Plain,
) -> Result<Vector<usize, P::Space>> {
    argsort(on, input.into_range().map(key))
}
