//! The host's ordinary memory, for vectors and for scratch.

use super::Storage;
use crate::base::Place;
use crate::{Error, Result};
use core::alloc::Layout;
use core::ptr::NonNull;

/// The global allocator.
pub struct Heap;

impl Storage for Heap {
    fn place(&self) -> Place {
        Place::HOST
    }

    fn allocate(&self, layout: Layout) -> Result<NonNull<u8>> {
        assert_ne!(layout.size(), 0, "an empty layout needs no memory");
        // SAFETY: the layout is not empty.
        let first =
            NonNull::new(unsafe { std::alloc::alloc(layout) }).ok_or(Error::OutOfMemory { bytes: layout.size() })?;
        #[cfg(target_os = "linux")]
        prefer_huge_pages(first.as_ptr(), layout.size());
        Ok(first)
    }

    unsafe fn free(&self, first: NonNull<u8>, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { std::alloc::dealloc(first.as_ptr(), layout) }
    }
}

/// Touching fresh memory a small page at a time would take a quarter of a radix sort's time. A refusal does no harm.
#[cfg(target_os = "linux")]
fn prefer_huge_pages(first: *mut u8, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = first.addr().wrapping_neg() % HUGE_PAGE;
    let whole = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if whole > 0 {
        // SAFETY: the pages lie inside the allocation, and this advice does not change what they hold.
        unsafe { libc::madvise(first.add(skipped).cast(), whole, libc::MADV_HUGEPAGE) };
    }
}
