//! Pinned host memory as the storage of a vector.

use super::Storage;
use crate::base::Place;
use crate::base::limits::ALIGNMENT;
use crate::driver::{self, Gpu};
use crate::{Error, Result};
use core::alloc::Layout;
use core::ptr::NonNull;

/// The memory of a [`PinnedBuffer`](crate::PinnedBuffer). It is pinned for every GPU, and is not kept once it is freed.
pub struct PinnedHeap(pub &'static Gpu);

impl Storage for PinnedHeap {
    fn place(&self) -> Place {
        Place::HOST
    }

    fn allocate(&self, layout: Layout) -> Result<NonNull<u8>> {
        if layout.align() > ALIGNMENT {
            let resource = "bytes of alignment in pinned memory";
            return Err(Error::LimitExceeded { resource, needed: layout.align(), limit: ALIGNMENT });
        }
        driver::pin_for_all(&self.0.enter()?, layout.size())
    }

    unsafe fn free(&self, first: NonNull<u8>, _: Layout) {
        if let Ok(inside) = self.0.enter_to_release() {
            // SAFETY: the caller's promise.
            unsafe { driver::unpin(&inside, first) };
        }
    }
}
