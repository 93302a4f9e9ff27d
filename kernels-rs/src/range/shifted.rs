//! A range without its first items.

use super::{Column, Memory, Raw, Read, Write};
use crate::thread::{Footprint, Share};

/// Index `i` is index `by + i` of the inner range.
#[derive(Clone, Copy)]
pub struct Shifted<R> {
    /// The inner range.
    pub inner: R,
    /// How many items are left out.
    pub by: usize,
}

// SAFETY: the items and their addresses are the inner range's.
unsafe impl<R: Raw> Raw for Shifted<R> {
    type Item = R::Item;
    const FOOTPRINT: Footprint = R::FOOTPRINT;
    const IS_PURE: bool = R::IS_PURE;

    #[inline]
    fn columns(&self, i: usize, visit: impl Fn(Column) + Copy) {
        self.inner.columns(self.by.wrapping_add(i), visit);
    }
}

impl<R: Read> Read for Shifted<R> {
    type Fetched = R::Fetched;

    #[inline]
    unsafe fn get(&self, i: usize) -> R::Item {
        // SAFETY: a live index, shifted, is live in the inner range.
        unsafe { self.inner.get(self.by.wrapping_add(i)) }
    }

    #[inline]
    unsafe fn fetch(&self, share: Share) -> R::Fetched {
        // SAFETY: as in `get`.
        unsafe { self.inner.fetch(share.shifted(self.by)) }
    }

    #[inline]
    unsafe fn item(&self, fetched: &R::Fetched, share: Share, k: usize) -> R::Item {
        // SAFETY: as in `get`.
        unsafe { self.inner.item(fetched, share.shifted(self.by), k) }
    }
}

impl<W: Write> Write for Shifted<W> {
    type Mirror = W::Mirror;

    #[inline]
    unsafe fn write<const CONTENDED: bool>(&self, i: usize, item: W::Item) {
        // SAFETY: distinct live indices, shifted, are distinct and live in the inner range.
        unsafe { self.inner.write::<CONTENDED>(self.by.wrapping_add(i), item) }
    }

    #[inline]
    fn as_memory(&self) -> Option<Memory<W::Item>> {
        self.inner.as_memory().map(|slots| Memory::new(slots.0.at(self.by)))
    }

    #[inline]
    unsafe fn store(&self, share: Share, item: impl Fn(usize) -> W::Item) {
        // SAFETY: as in `write`.
        unsafe { self.inner.store(share.shifted(self.by), item) }
    }
}
