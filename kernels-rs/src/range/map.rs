//! A function applied to what is read.

use super::{Column, Raw, Read};
use crate::Plain;
use crate::thread::{Footprint, Share};

/// A function applied to each item that is read.
#[derive(Clone, Copy)]
pub struct Map<R, F>(pub R, pub F);

impl<R: Raw, U: Plain, F: Fn(R::Item) -> U + Plain> Raw for Map<R, F> {
    type Item = U;
    const FOOTPRINT: Footprint = R::FOOTPRINT.and(Footprint::computed::<U>());

    #[inline]
    fn columns(&self, i: usize, visit: impl Fn(Column) + Copy) {
        self.0.columns(i, visit);
    }
}

impl<R: Read, U: Plain, F: Fn(R::Item) -> U + Plain> Read for Map<R, F> {
    type Fetched = R::Fetched;

    #[inline]
    unsafe fn get(&self, i: usize) -> U {
        // SAFETY: the indices are the inner range's.
        self.1(unsafe { self.0.get(i) })
    }

    #[inline]
    unsafe fn fetch(&self, share: Share) -> R::Fetched {
        // SAFETY: as in `get`.
        unsafe { self.0.fetch(share) }
    }

    #[inline]
    unsafe fn item(&self, fetched: &R::Fetched, share: Share, k: usize) -> U {
        // SAFETY: as in `get`.
        self.1(unsafe { self.0.item(fetched, share, k) })
    }
}
