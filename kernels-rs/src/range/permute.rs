//! A range reached through a range of indices.

use super::{Raw, Read, Write};
use crate::integer::{Integer, Steps};
use crate::origin::Origin;
use crate::thread::{Footprint, Items, Share};

/// Index `i` is index `indices[i]` of the inner range. Indices are checked, and may repeat.
#[derive(Clone, Copy)]
pub struct Permute<R, I> {
    /// The inner range.
    pub inner: R,
    /// The length of the inner range.
    pub len: usize,
    /// Where to look.
    pub indices: I,
    /// The call that gave the indices.
    pub origin: Origin,
}

impl<R, I: Raw<Item: Integer>> Permute<R, I> {
    #[inline]
    fn checked(&self, index: I::Item) -> usize {
        let index = Steps::as_index(index);
        if index < self.len { index } else { self.origin.out_of_bounds(self.len) }
    }
}

// SAFETY: the footprint includes the item and those of the inner ranges.
unsafe impl<R: Raw, I: Raw> Raw for Permute<R, I> {
    type Item = R::Item;
    const FOOTPRINT: Footprint = I::FOOTPRINT.then(R::FOOTPRINT.scattered());
    forward_columns!(indices);
}

impl<R: Read, I: Read<Item: Integer>> Read for Permute<R, I> {
    forward_fetch!(indices: I);

    #[inline]
    unsafe fn get(&self, i: usize) -> R::Item {
        // SAFETY: `i` is live among the indices, and the one found there is checked.
        unsafe { self.inner.get(self.checked(self.indices.get(i))) }
    }

    #[inline]
    unsafe fn item(&self, fetched: &I::Fetched, share: Share, k: usize) -> R::Item {
        // SAFETY: as in `get`.
        unsafe { self.inner.get(self.checked(self.indices.item(fetched, share, k))) }
    }
}

impl<W: Write, I: Read<Item: Integer>> Write for Permute<W, I> {
    type Mirror = W::Mirror;

    #[inline]
    unsafe fn write<const CONTENDED: bool>(&self, i: usize, item: W::Item) {
        // SAFETY: the index is checked, and every write to the inner range allows for others.
        unsafe { self.inner.write::<true>(self.checked(self.indices.get(i)), item) }
    }

    #[inline]
    unsafe fn store(&self, share: Share, item: impl Fn(usize) -> W::Item) {
        // SAFETY: as in `write`.
        unsafe {
            let indices: Items<I::Item> = self.indices.load(share);
            for k in share.slots() {
                if share.has(k) {
                    self.inner.write::<true>(self.checked(indices.get(k)), item(k));
                }
            }
        }
    }
}
