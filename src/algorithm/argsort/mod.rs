//! The permutation that sorts.

mod portions;

use crate::range::sealed::Readable;
use crate::range::{Input, Range};
use crate::{Ordered, Plain, Policy, Result, Vector, collect, op, sort_by, sort_by_key, sort_by_key_by, sort_on};
use portions::sort_positions;
use scramjet_kernels::fault::KernelFault;

/// Larger keys stay where they are, and the positions are sorted by looking them up.
const LARGEST_MOVED: usize = 64;
/// The same for a comparator. Larger keys would be in several portions, whose merge fails if `less` is as loose as
/// `<=`.
const LARGEST_MOVED_BY: usize = 8;

/// The positions of the items in sorted order. Equal items keep theirs.
///
/// Each item is evaluated once. Beside its result, the call takes scratch for one copy of the items and their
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
#[scramjet_macros::algorithm]
pub fn argsort<P: Policy, T: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
) -> Result<Vector<usize, P::Space>> {
    let on = &on.for_inner_jobs();
    let keys = collect(on, input)?;
    if const { size_of::<T>() <= LARGEST_MOVED } {
        sort_positions(
            on,
            keys,
            |keys, positions| sort_by_key(on, keys, positions),
            (op::less, KernelFault::UnsteadyKey),
        )
    } else {
        let mut order = collect(on, 0..keys.len())?;
        sort_on(on, &mut order, key_at(keys.view())).map(|()| order)
    }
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
#[scramjet_macros::algorithm]
pub fn argsort_by<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<Vector<usize, P::Space>> {
    let on = &on.for_inner_jobs();
    let keys = collect(on, input)?;
    if const { size_of::<T>() <= LARGEST_MOVED_BY } {
        sort_positions(
            on,
            keys,
            |keys, positions| sort_by_key_by(on, keys, positions, less),
            (less, KernelFault::LawlessOrder),
        )
    } else {
        let mut order = collect(on, 0..keys.len())?;
        sort_by(on, &mut order, less_at(keys.view(), less)).map(|()| order)
    }
}

/// [`argsort`] on a key function, which is called once for each item.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(argsort_on(&Par, &[1, 3, 2], std::cmp::Reverse)?.to_vec()?, [1, 2, 0]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn argsort_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    key: impl Fn(T) -> K + Plain,
) -> Result<Vector<usize, P::Space>> {
    argsort(on, input.into_range().map(key))
}

fn key_at<T>(keys: impl Readable<Item = T> + Plain) -> impl Fn(usize) -> T + Plain {
    move |i| keys.at(i)
}

fn less_at<T>(
    keys: impl Readable<Item = T> + Plain,
    less: impl Fn(T, T) -> bool + Plain,
) -> impl Fn(usize, usize) -> bool + Plain {
    move |i, j| less(keys.at(i), keys.at(j))
}
