//! A range whose closures are known to look things up.

use super::{Raw, Read};
use crate::thread::{Footprint, Share};

/// The same items. Kernels give it to adjacent lanes item by item, and keep those in step.
#[derive(Clone, Copy)]
pub struct LookingUp<R>(pub R);

// SAFETY: the items and their addresses are the inner range's.
unsafe impl<R: Raw> Raw for LookingUp<R> {
    type Item = R::Item;
    const FOOTPRINT: Footprint = Footprint { looks_up: true, ..R::FOOTPRINT };
    forward_columns!(0);
}

impl<R: Read> Read for LookingUp<R> {
    forward_fetch!(0: R);

    #[inline]
    unsafe fn get(&self, i: usize) -> R::Item {
        // SAFETY: the indices are the inner range's.
        unsafe { self.0.get(i) }
    }

    #[inline]
    unsafe fn item(&self, fetched: &R::Fetched, share: Share, k: usize) -> R::Item {
        // SAFETY: as in `get`.
        unsafe { self.0.item(fetched, share, k) }
    }
}
