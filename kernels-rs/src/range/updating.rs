//! A range that changes some memory as it is read.

use super::{Column, Raw, Read, Write};
use crate::Plain;
use crate::thread::{Footprint, Share};

/// What `f` gives for each item, beside the slot of `data` at the same index. Reading an index writes that slot, so
/// only a job that evaluates each item once may have this range.
#[derive(Clone, Copy)]
pub struct Updating<R, D, F> {
    /// The items.
    pub input: R,
    /// The slots.
    pub data: D,
    /// It may change its slot.
    pub f: F,
}

impl<R: Raw, D: Write, U, F: Fn(R::Item, &mut D::Item) -> U> Updating<R, D, F> {
    /// # Safety
    /// `i` is live, and is evaluated only this once.
    #[inline]
    unsafe fn update(&self, i: usize, item: R::Item, mut slot: D::Item) -> U {
        let result = (self.f)(item, &mut slot);
        // SAFETY: the caller's promise.
        unsafe { self.data.put(i, slot) };
        result
    }
}

// SAFETY: the footprint includes the item and those of the inner ranges.
unsafe impl<R: Raw, D: Raw, U: Plain, F: Fn(R::Item, &mut D::Item) -> U + Plain> Raw for Updating<R, D, F> {
    type Item = U;
    // Slots are written one at a time, so adjacent lanes should have adjacent ones.
    const FOOTPRINT: Footprint = R::FOOTPRINT.through::<F, U>().and(D::FOOTPRINT).scattered();

    #[inline]
    fn columns(&self, i: usize, visit: impl Fn(Column) + Copy) {
        self.input.columns(i, visit);
        self.data.columns(i, visit);
    }
}

impl<R: Read, D: Read + Write, U: Plain, F: Fn(R::Item, &mut D::Item) -> U + Plain> Read for Updating<R, D, F> {
    type Fetched = (R::Fetched, D::Fetched);

    #[inline]
    unsafe fn get(&self, i: usize) -> U {
        // SAFETY: a live index is live in both ranges.
        unsafe { self.update(i, self.input.get(i), self.data.get(i)) }
    }

    #[inline]
    unsafe fn fetch(&self, share: Share) -> Self::Fetched {
        // SAFETY: as in `get`.
        unsafe { (self.input.fetch(share), self.data.fetch(share)) }
    }

    #[inline]
    unsafe fn item(&self, (items, slots): &Self::Fetched, share: Share, k: usize) -> U {
        // SAFETY: as in `get`.
        unsafe { self.update(share.index(k), self.input.item(items, share, k), self.data.item(slots, share, k)) }
    }
}
