//! A predicate that drops items.

use super::{Flagged, Raw, Read};
use crate::Plain;
use crate::thread::{Footprint, Share};
use core::ops::Range;

/// The items that are kept, if they also pass a predicate.
///
/// Of several stored columns it reads *late*. It fetches a share for the predicate, and then again only the runs in
/// which an item passed. The optimiser leaves out of each fetch the columns that nothing uses. So a column that only
/// later closures need is read only where they need it.
#[derive(Clone, Copy)]
pub struct Filter<R, F>(pub R, pub F);

impl<T: Plain, R: Raw<Item = Flagged<T>>, F: Fn(T) -> bool + Plain> Filter<R, F> {
    const READS_LATE: bool = R::IS_PURE && R::FOOTPRINT.stored > R::FOOTPRINT.widest;

    #[inline]
    fn test(&self, item: Flagged<T>) -> Flagged<T> {
        // SAFETY: an item that passes was kept, so it has a value.
        unsafe { Flagged::from_parts(item.kept().is_some_and(self.1), item.value()) }
    }
}

// SAFETY: the items and their addresses are the inner range's.
unsafe impl<T: Plain, R: Raw<Item = Flagged<T>>, F: Fn(T) -> bool + Plain> Raw for Filter<R, F> {
    type Item = Flagged<T>;
    const FOOTPRINT: Footprint = R::FOOTPRINT.through::<F, Flagged<T>>();
    const IS_NESTED: bool = R::IS_NESTED;
    forward_columns!(0);
}

impl<T: Plain, R: Read<Item = Flagged<T>>, F: Fn(T) -> bool + Plain> Read for Filter<R, F> {
    /// When it reads late, there is a bit for each slot whose item passed.
    type Fetched = (R::Fetched, u32);

    #[inline]
    unsafe fn get(&self, i: usize) -> Flagged<T> {
        // SAFETY: the indices are the inner range's.
        self.test(unsafe { self.0.get(i) })
    }

    #[inline]
    unsafe fn fetch(&self, share: Share) -> Self::Fetched {
        // SAFETY: as in `get`, and only slots that have an item are read.
        unsafe {
            let (early, mut passed) = (self.0.fetch(share), 0);
            if const { !Self::READS_LATE } {
                return (early, passed);
            }
            for k in share.slots() {
                passed |= u32::from(share.has(k) && self.test(self.0.item(&early, share, k)).is_kept()) << k;
            }
            (self.0.fetch(share.wanting(passed)), passed)
        }
    }

    #[inline]
    unsafe fn item(&self, (fetched, passed): &Self::Fetched, share: Share, k: usize) -> Flagged<T> {
        // SAFETY: as in `get`. A late fetch has loaded the slots that passed.
        unsafe {
            if const { !Self::READS_LATE } {
                self.test(self.0.item(fetched, share, k))
            } else if passed & (1 << k) != 0 {
                self.0.item(fetched, share, k)
            } else {
                Flagged::none()
            }
        }
    }

    #[inline]
    unsafe fn fold<A>(&self, indices: Range<usize>, init: A, mut step: impl FnMut(A, Flagged<T>) -> A) -> A {
        // SAFETY: as in `get`.
        unsafe { self.0.fold(indices, init, |so_far, item| step(so_far, self.test(item))) }
    }
}
