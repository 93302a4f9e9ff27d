//! A range that is only evaluated where flags say so.

use super::{Column, Raw, Read};
use crate::thread::{Flagged, Footprint, Share};

/// The items of `inner` where `flags` is `true`. Elsewhere its closures are not run.
#[derive(Clone, Copy)]
pub struct Stenciled<S, R> {
    /// Which items are kept.
    pub flags: S,
    /// The items.
    pub inner: R,
}

// SAFETY: the footprint includes the item and those of the inner ranges.
unsafe impl<S: Raw, R: Raw> Raw for Stenciled<S, R> {
    type Item = Flagged<R::Item>;
    const FOOTPRINT: Footprint = S::FOOTPRINT.and(R::FOOTPRINT).and(Footprint::computed::<Self::Item>());

    #[inline]
    fn columns(&self, i: usize, visit: impl Fn(Column) + Copy) {
        self.flags.columns(i, visit);
        self.inner.columns(i, move |column| visit(Column { is_sparse: true, ..column }));
    }
}

impl<S: Read<Item = bool>, R: Read> Read for Stenciled<S, R> {
    type Fetched = (S::Fetched, R::Fetched);

    #[inline]
    unsafe fn get(&self, i: usize) -> Self::Item {
        // SAFETY: a live index is live in both ranges.
        unsafe { Flagged::lazy(self.flags.get(i), || self.inner.get(i)) }
    }

    #[inline]
    unsafe fn fetch(&self, share: Share) -> Self::Fetched {
        // SAFETY: as in `get`.
        unsafe { (self.flags.fetch(share), self.inner.fetch(share)) }
    }

    #[inline]
    unsafe fn item(&self, fetched: &Self::Fetched, share: Share, k: usize) -> Self::Item {
        // SAFETY: as in `get`.
        unsafe { Flagged::lazy(self.flags.item(&fetched.0, share, k), || self.inner.item(&fetched.1, share, k)) }
    }
}
