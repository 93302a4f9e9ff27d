//! Ranges whose length only the device knows.

use super::{Address, Flagged, Raw, Read};
use crate::Plain;
use crate::thread::{Footprint, Share};
use core::ops::Range;

/// A length in the memory of a policy, which earlier work may have yet to write.
#[derive(Clone, Copy)]
pub struct StoredLen(pub Address<usize>);

impl StoredLen {
    /// No length: whatever it limits stays whole.
    #[inline]
    pub fn none() -> Self {
        Self(Address::new(core::ptr::null_mut()))
    }

    /// The length, or `most` if that is less.
    ///
    /// # Safety
    /// The length is live, and nothing writes it meanwhile.
    #[inline]
    pub unsafe fn within(self, most: usize) -> usize {
        // SAFETY: the caller's promise.
        if self.0.at(0).is_null() { most } else { most.min(unsafe { self.0.at(0).read() }) }
    }
}

/// A range that can only be made where its memory is, since that says how far it goes.
pub trait Resolve: Plain {
    /// The range.
    type Range: Read;

    /// The range, and the number of its live indices.
    ///
    /// # Safety
    /// The public range that this came from is still borrowed, and its memory is in the place where the code runs.
    unsafe fn resolve(&self) -> (Self::Range, usize);
}

impl<R: Read> Resolve for (R, StoredLen) {
    type Range = R;

    #[inline]
    unsafe fn resolve(&self) -> (R, usize) {
        // SAFETY: the caller's promise.
        (self.0, unsafe { self.1.within(usize::MAX) })
    }
}

/// The items of such a range, and after them any number of rows that are dropped.
#[derive(Clone, Copy)]
pub struct Late<X>(pub X);

// SAFETY: the footprint includes the item and those of the inner range, and no columns are visited.
unsafe impl<X: Resolve> Raw for Late<X> {
    type Item = Flagged<<X::Range as Raw>::Item>;
    const FOOTPRINT: Footprint = X::Range::FOOTPRINT.and(Footprint::computed::<Self::Item>());
    const IS_NESTED: bool = X::Range::IS_NESTED;
}

impl<X: Resolve> Read for Late<X> {
    type Fetched = (X::Range, usize, <X::Range as Read>::Fetched);

    #[inline]
    unsafe fn get(&self, i: usize) -> Self::Item {
        // SAFETY: only a live index is read.
        unsafe {
            let (inner, len) = self.0.resolve();
            Flagged::lazy(i < len, || inner.get(i))
        }
    }

    #[inline]
    unsafe fn fetch(&self, share: Share) -> Self::Fetched {
        // SAFETY: the share ends with the live indices.
        unsafe {
            let (inner, len) = self.0.resolve();
            (inner, len, inner.fetch(share.ending_by(len)))
        }
    }

    #[inline]
    unsafe fn item(&self, (inner, len, fetched): &Self::Fetched, share: Share, k: usize) -> Self::Item {
        let share = share.ending_by(*len);
        // SAFETY: it is the share that was fetched, and has an item in this slot.
        Flagged::lazy(share.has(k), || unsafe { inner.item(fetched, share, k) })
    }

    #[inline]
    unsafe fn fold<A>(&self, indices: Range<usize>, init: A, mut step: impl FnMut(A, Self::Item) -> A) -> A {
        // SAFETY: only live indices are read.
        unsafe {
            let (inner, len) = self.0.resolve();
            let end = len.clamp(indices.start, indices.end.max(indices.start));
            let live = inner.fold(indices.start..end, init, |so_far, item| step(so_far, Flagged::new(true, item)));
            (end..indices.end).fold(live, |so_far, _| step(so_far, Flagged::none()))
        }
    }
}
