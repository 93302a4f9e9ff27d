//! Each item beside the one after it.

use super::{Raw, Read};
use crate::thread::{Footprint, Share};

/// Item `i` is `(current, next)`; the last item has no next one. A lazy inner item is computed twice.
#[derive(Clone, Copy)]
pub struct WithNext<R> {
    /// The inner range.
    pub inner: R,
    /// Its length.
    pub len: usize,
}

impl<R: Read> WithNext<R> {
    /// # Safety
    /// `i` is live.
    #[inline]
    unsafe fn after(&self, i: usize) -> Option<R::Item> {
        let next = i.wrapping_add(1);
        // SAFETY: an index below the length is live.
        (next < self.len).then(|| unsafe { self.inner.get(next) })
    }
}

// SAFETY: the footprint includes the item and those of the inner ranges.
unsafe impl<R: Raw> Raw for WithNext<R> {
    type Item = (R::Item, Option<R::Item>);
    const FOOTPRINT: Footprint = R::FOOTPRINT.and(Footprint::computed::<Self::Item>());
    forward_columns!(inner);
}

impl<R: Read> Read for WithNext<R> {
    forward_fetch!(inner: R);

    #[inline]
    unsafe fn get(&self, i: usize) -> Self::Item {
        // SAFETY: the indices are the inner range's.
        unsafe { (self.inner.get(i), self.after(i)) }
    }

    #[inline]
    unsafe fn item(&self, fetched: &R::Fetched, share: Share, k: usize) -> Self::Item {
        let fetched_next = (k + 1) & (share.shape.width - 1) != 0 && share.has(k + 1);
        // SAFETY: as in `get`; the next slot is only used if it is in the same run and has an item.
        unsafe {
            let next =
                if fetched_next { Some(self.inner.item(fetched, share, k + 1)) } else { self.after(share.index(k)) };
            (self.inner.item(fetched, share, k), next)
        }
    }
}
