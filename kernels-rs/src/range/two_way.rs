//! One range for reading and another for writing, over the same memory.

use super::{Raw, Read, Write};
use crate::thread::{Footprint, Share};

/// Reads go to `read` and writes to `write`. A read need not give back what was written, so it must not be sorted.
#[derive(Clone, Copy)]
pub struct TwoWay<R, W> {
    /// The way out of memory.
    pub read: R,
    /// The way into it.
    pub write: W,
}

// SAFETY: the footprint includes the item and those of the inner ranges.
unsafe impl<R: Raw, W: Raw<Item = R::Item>> Raw for TwoWay<R, W> {
    type Item = R::Item;
    const FOOTPRINT: Footprint = R::FOOTPRINT.then(W::FOOTPRINT);
    forward_columns!(read);
}

impl<R: Read, W: Raw<Item = R::Item>> Read for TwoWay<R, W> {
    forward_fetch!(read: R);

    #[inline]
    unsafe fn get(&self, i: usize) -> R::Item {
        // SAFETY: a live index is live both ways.
        unsafe { self.read.get(i) }
    }

    #[inline]
    unsafe fn item(&self, fetched: &R::Fetched, share: Share, k: usize) -> R::Item {
        // SAFETY: as in `get`.
        unsafe { self.read.item(fetched, share, k) }
    }
}

impl<R: Raw, W: Write<Item = R::Item>> Write for TwoWay<R, W> {
    type Mirror = W::Mirror;

    #[inline]
    unsafe fn write<const CONTENDED: bool>(&self, i: usize, item: R::Item) {
        // SAFETY: a live index is live both ways.
        unsafe { self.write.write::<CONTENDED>(i, item) }
    }

    #[inline]
    unsafe fn store(&self, share: Share, item: impl Fn(usize) -> R::Item) {
        // SAFETY: as in `write`.
        unsafe { self.write.store(share, item) }
    }
}
