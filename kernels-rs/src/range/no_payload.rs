//! An output for items that come with an empty payload.

use super::{Memory, Raw, Write};
use crate::thread::{Footprint, Share};

/// Writes the first of each `(item, ())`. Unlike a function that does so, it leaves memory known as memory.
#[derive(Clone, Copy)]
pub struct NoPayload<W>(pub W);

// SAFETY: an item is laid out as the inner one, which `as_memory` checks.
unsafe impl<W: Raw> Raw for NoPayload<W> {
    type Item = (W::Item, ());
    const FOOTPRINT: Footprint = W::FOOTPRINT;
    forward_columns!(0);
}

impl<W: Write> Write for NoPayload<W> {
    type Mirror = Memory<Self::Item>;

    #[inline]
    unsafe fn write<const CONTENDED: bool>(&self, i: usize, (item, ()): Self::Item) {
        // SAFETY: the indices are the inner range's.
        unsafe { self.0.write::<CONTENDED>(i, item) }
    }

    #[inline]
    fn as_memory(&self) -> Option<Memory<Self::Item>> {
        const { assert!(size_of::<Self::Item>() == size_of::<W::Item>()) };
        const { assert!(align_of::<Self::Item>() == align_of::<W::Item>()) };
        self.0.as_memory().map(|slots| Memory::new(slots.0.at(0).cast()))
    }

    #[inline]
    unsafe fn store(&self, share: Share, item: impl Fn(usize) -> Self::Item) {
        // SAFETY: as in `write`.
        unsafe { self.0.store(share, |k| item(k).0) }
    }
}
