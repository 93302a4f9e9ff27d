//! The permutation that sorts.

use crate::checked::{self, Flow};
use crate::range::sealed::Readable;
use crate::range::{Addressed, Input, Range, counting, tabulated};
use crate::{Error, Ordered, Plain, Policy, Result, Vector, ViewMut, collect, copy, find, op};
use crate::{sort_by, sort_by_key, sort_by_key_by, sort_on};
use scramjet_kernels::thread::path::bisect;
use std::cmp::Ordering;

/// Larger keys stay where they are, and the positions are sorted by looking them up.
const LARGEST_MOVED: usize = 64;
/// The same for a comparator. Larger keys would be in several parts, whose merge fails if `less` is as loose as `<=`.
const LARGEST_MOVED_BY: usize = 8;
/// The lengths of a part. Within one, a position has 32 bits.
const SHORTEST_PART: usize = 1024;
const LONGEST_PART: usize = u32::MAX as usize;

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
pub fn argsort<P: Policy, T: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
) -> Result<Vector<usize, P::Space>> {
    let on = &on.for_steps();
    let keys = collect(on, input)?;
    if const { size_of::<T>() <= LARGEST_MOVED } {
        in_parts(on, keys, |keys, positions| sort_by_key(on, keys, positions), op::less)?.ok_or(Error::UnsteadyKey {})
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
pub fn argsort_by<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<Vector<usize, P::Space>> {
    let on = &on.for_steps();
    let keys = collect(on, input)?;
    if const { size_of::<T>() <= LARGEST_MOVED_BY } {
        in_parts(on, keys, |keys, positions| sort_by_key_by(on, keys, positions, less), less)?
            .ok_or(Error::LawlessOrder {})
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
pub fn argsort_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    key: impl Fn(T) -> K + Plain,
) -> Result<Vector<usize, P::Space>> {
    argsort(on, input.into_range().map(key))
}

/// Sorts the keys with positions of 32 bits, a part at a time, and merges the parts. `None` if they fit no order.
///
/// The result is allocated last, so the sort's second buffer costs nothing as long as it is not much larger than that.
/// Keys of up to 8 bytes are thus one part.
fn in_parts<P: Policy, T: Plain>(
    on: &P,
    mut keys: Vector<T, P::Space>,
    sort: impl Fn(ViewMut<T, P::Space>, ViewMut<u32, P::Space>) -> Result<()>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<Option<Vector<usize, P::Space>>> {
    let (len, parts) =
        (keys.len(), (size_of::<T>() + size_of::<u32>()).div_ceil(size_of::<u32>() + size_of::<usize>()));
    let part_len = len.div_ceil(parts).clamp(SHORTEST_PART, LONGEST_PART);
    let mut positions = Vector::with_capacity(on, len)?;
    for part in checked::portions(len, part_len) {
        copy(on, counting(0u32).take(part.len()), positions.spare())?;
        sort(keys.slice_mut(part.clone()), positions.slice_mut(part))?;
    }
    if len <= part_len {
        drop(keys);
        return collect(on, positions.view().map(widened)).map(Some);
    }
    let mut order = Vector::filled(on, len, usize::MAX)?;
    let placed = tabulated(len, ranked(keys.view(), positions.view(), (len, part_len), less));
    checked::for_each(on, Flow::new(placed, Addressed::new(order.view_mut())))?;
    // If no slot was missed, none was written twice.
    Ok(find(on, &order, usize::MAX)?.is_none().then_some(order))
}

/// For the index of a key in its sorted part: how many keys of all parts come before it, and where it came from.
fn ranked<T: Plain>(
    keys: impl Readable<Item = T> + Plain,
    positions: impl Readable<Item = u32> + Plain,
    (len, part_len): (usize, usize),
    less: impl Fn(T, T) -> bool + Plain,
) -> impl Fn(usize) -> (usize, usize) + Plain {
    move |i| {
        let (key, own) = (keys.at(i), i - i % part_len);
        let before = |start: usize| {
            let end = start + part_len.min(len - start);
            let first_after = match start.cmp(&own) {
                Ordering::Less => bisect(start, end, |j| !less(key, keys.at(j))),
                Ordering::Equal => i,
                Ordering::Greater => bisect(start, end, |j| less(keys.at(j), key)),
            };
            first_after - start
        };
        ((0..len).step_by(part_len).map(before).sum(), own + widened(positions.at(i)))
    }
}

#[inline]
fn widened(position: u32) -> usize {
    position as usize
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
