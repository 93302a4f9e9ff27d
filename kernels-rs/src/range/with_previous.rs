//! Each item beside the one before it.

use super::{Raw, Read};
use crate::thread::{Footprint, Share};

/// Item `i` is `(previous, current)`; item 0 has no previous one. A lazy inner item is computed twice.
#[derive(Clone, Copy)]
pub struct WithPrevious<R>(pub R);

impl<R: Read> WithPrevious<R> {
    /// # Safety
    /// `i` is live.
    #[inline]
    unsafe fn before(&self, i: usize) -> Option<R::Item> {
        // SAFETY: what lies before a live index is live.
        i.checked_sub(1).map(|before| unsafe { self.0.get(before) })
    }
}

// SAFETY: the footprint includes the item and those of the inner ranges.
unsafe impl<R: Raw> Raw for WithPrevious<R> {
    type Item = (Option<R::Item>, R::Item);
    const FOOTPRINT: Footprint = R::FOOTPRINT.and(Footprint::computed::<Self::Item>());
    forward_columns!(0);
}

impl<R: Read> Read for WithPrevious<R> {
    forward_fetch!(0: R);

    #[inline]
    unsafe fn get(&self, i: usize) -> Self::Item {
        // SAFETY: the indices are the inner range's.
        unsafe { (self.before(i), self.0.get(i)) }
    }

    #[inline]
    unsafe fn item(&self, fetched: &R::Fetched, share: Share, k: usize) -> Self::Item {
        // SAFETY: as in `get`; inside a run, the slot before one that has an item has one too.
        unsafe {
            let starts_run = k & (share.shape.width - 1) == 0;
            let previous =
                if starts_run { self.before(share.index(k)) } else { Some(self.0.item(fetched, share, k - 1)) };
            (previous, self.0.item(fetched, share, k))
        }
    }
}
