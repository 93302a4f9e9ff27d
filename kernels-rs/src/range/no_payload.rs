//! An output for items that come with an empty payload.

use super::{Column, Memory, Raw, Write};
use crate::thread::{Footprint, Share};

/// Writes the first of each `(item, ())`. Unlike a function that does so, it leaves memory known as memory.
#[derive(Clone, Copy)]
pub struct NoPayload<W>(pub W);

impl<W: Raw> Raw for NoPayload<W> {
    type Item = (W::Item, ());
    const FOOTPRINT: Footprint = W::FOOTPRINT;

    #[inline]
    fn columns(&self, i: usize, visit: impl Fn(Column) + Copy) {
        self.0.columns(i, visit);
    }
}

impl<W: Write> Write for NoPayload<W> {
    type Mirror = Memory<Self::Item>;

    #[inline]
    unsafe fn put(&self, i: usize, (item, ()): Self::Item) {
        // SAFETY: the indices are the inner range's.
        unsafe { self.0.put(i, item) }
    }

    #[inline]
    unsafe fn put_contended(&self, i: usize, (item, ()): Self::Item) {
        // SAFETY: as in `put`.
        unsafe { self.0.put_contended(i, item) }
    }

    #[inline]
    fn as_memory(&self) -> Option<Memory<Self::Item>> {
        const {
            assert!(
                size_of::<Self::Item>() == size_of::<W::Item>() && align_of::<Self::Item>() == align_of::<W::Item>()
            )
        };
        self.0.as_memory().map(|slots| Memory::new(slots.0.at(0).cast()))
    }

    #[inline]
    unsafe fn store(&self, share: Share, item: impl Fn(usize) -> Self::Item) {
        // SAFETY: as in `put`.
        unsafe { self.0.store(share, |k| item(k).0) }
    }
}
