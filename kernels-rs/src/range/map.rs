//! A function applied to what is read.

use super::{Raw, Read};
use crate::Plain;
use crate::thread::{Footprint, Share};
use core::ops::Range;

/// A function applied to each item that is read.
#[derive(Clone, Copy)]
pub struct Map<R, F>(pub R, pub F);

// SAFETY: the footprint includes the item and those of the inner ranges.
unsafe impl<R: Raw, U: Plain, F: Fn(R::Item) -> U + Plain> Raw for Map<R, F> {
    type Item = U;
    const FOOTPRINT: Footprint = R::FOOTPRINT.through::<F, U>();
    const IS_NESTED: bool = R::IS_NESTED;
    forward_columns!(0);
}

impl<R: Read, U: Plain, F: Fn(R::Item) -> U + Plain> Read for Map<R, F> {
    forward_fetch!(0: R);

    #[inline]
    unsafe fn get(&self, i: usize) -> U {
        // SAFETY: the indices are the inner range's.
        self.1(unsafe { self.0.get(i) })
    }

    #[inline]
    unsafe fn item(&self, fetched: &R::Fetched, share: Share, k: usize) -> U {
        // SAFETY: as in `get`.
        self.1(unsafe { self.0.item(fetched, share, k) })
    }

    #[inline]
    unsafe fn fold<A>(&self, indices: Range<usize>, init: A, mut step: impl FnMut(A, U) -> A) -> A {
        // SAFETY: as in `get`.
        unsafe { self.0.fold(indices, init, |so_far, item| step(so_far, self.1(item))) }
    }
}
