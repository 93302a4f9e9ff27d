//! Every item, flagged as kept.

use super::{Flagged, Raw, Read};
use crate::thread::{Footprint, Share};
use core::ops::Range;

/// The items of a range, of which none has been dropped yet.
#[derive(Clone, Copy)]
pub struct Kept<R>(pub R);

// SAFETY: the footprint includes the item and those of the inner range.
unsafe impl<R: Raw> Raw for Kept<R> {
    type Item = Flagged<R::Item>;
    const FOOTPRINT: Footprint = R::FOOTPRINT.and(Footprint::computed::<Self::Item>());
    const IS_PURE: bool = R::IS_PURE;
    const IS_NESTED: bool = R::IS_NESTED;
    forward_columns!(0);
}

impl<R: Read> Read for Kept<R> {
    forward_fetch!(0: R);

    #[inline]
    unsafe fn get(&self, i: usize) -> Self::Item {
        // SAFETY: the indices are the inner range's.
        Flagged::new(true, unsafe { self.0.get(i) })
    }

    #[inline]
    unsafe fn item(&self, fetched: &R::Fetched, share: Share, k: usize) -> Self::Item {
        // SAFETY: as in `get`.
        Flagged::new(true, unsafe { self.0.item(fetched, share, k) })
    }

    #[inline]
    unsafe fn fold<A>(&self, indices: Range<usize>, init: A, mut step: impl FnMut(A, Self::Item) -> A) -> A {
        // SAFETY: as in `get`.
        unsafe { self.0.fold(indices, init, |so_far, item| step(so_far, Flagged::new(true, item))) }
    }
}
