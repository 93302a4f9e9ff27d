//! An argsort within the limit on scratch.

use crate::base::portions::portions;
use crate::checked::{self, Flow};
use crate::range::sealed::Readable;
use crate::range::{Addressed, Range, counting, tabulated};
use crate::{Plain, Policy, Result, Vector, ViewMut, collect, copy};
use scramjet_kernels::fault::KernelFault;
use scramjet_kernels::thread::path::bisect;
use std::cmp::Ordering;

/// The lengths of a portion. Within one, a position has 32 bits.
const SHORTEST_PORTION: usize = 1024;
const LONGEST_PORTION: usize = u32::MAX as usize;

/// Sorts the keys with positions of 32 bits, a portion at a time, and merges the portions. If they fit no order, that
/// is a `fault`.
///
/// The result is allocated last, so the sort's second buffer costs nothing as long as it is not much larger than that.
/// Keys of up to 8 bytes are thus one portion.
#[track_caller]
pub fn sort_positions<P: Policy, T: Plain>(
    on: &P,
    mut keys: Vector<T, P::Space>,
    sort: impl Fn(ViewMut<T, P::Space>, ViewMut<u32, P::Space>) -> Result<()>,
    (less, fault): (impl Fn(T, T) -> bool + Plain, KernelFault),
) -> Result<Vector<usize, P::Space>> {
    let (len, count) =
        (keys.len(), (size_of::<T>() + size_of::<u32>()).div_ceil(size_of::<u32>() + size_of::<usize>()));
    let portion_len = len.div_ceil(count).clamp(SHORTEST_PORTION, LONGEST_PORTION);
    let mut positions = Vector::with_capacity(on, len)?;
    for portion in portions(len, portion_len) {
        copy(on, counting(0u32).take(portion.len()), positions.spare())?;
        sort(keys.slice_mut(portion.clone()), positions.slice_mut(portion))?;
    }
    if len <= portion_len {
        drop(keys);
        return collect(on, positions.view().map(widened));
    }
    let mut order = Vector::filled(on, len, usize::MAX)?;
    let placed = tabulated(len, ranked(keys.view(), positions.view(), (len, portion_len), less));
    checked::for_each(on, Flow::new(placed, Addressed::new(order.view_mut())))?;
    // If no slot was missed, none was written twice.
    checked::refuse_any(on, order.view().map(was_missed), fault).map(|()| order)
}

#[inline]
fn was_missed(position: usize) -> bool {
    position == usize::MAX
}

/// For the index of a key in its sorted portion: how many keys of all portions come before it, and where it came from.
fn ranked<T: Plain>(
    keys: impl Readable<Item = T> + Plain,
    positions: impl Readable<Item = u32> + Plain,
    (len, portion_len): (usize, usize),
    less: impl Fn(T, T) -> bool + Plain,
) -> impl Fn(usize) -> (usize, usize) + Plain {
    move |i| {
        let (key, own) = (keys.at(i), i - i % portion_len);
        let before = |start: usize| {
            let end = start + portion_len.min(len - start);
            let first_after = match start.cmp(&own) {
                Ordering::Less => bisect(start, end, |j| !less(key, keys.at(j))),
                Ordering::Equal => i,
                Ordering::Greater => bisect(start, end, |j| less(keys.at(j), key)),
            };
            first_after - start
        };
        ((0..len).step_by(portion_len).map(before).sum(), own + widened(positions.at(i)))
    }
}

#[inline]
fn widened(position: u32) -> usize {
    position as usize
}
