//! Memory that lasts as long as one job.

use crate::{Error, Result};
use core::alloc::Layout;
use scramjet_kernels::range::{Address, Columns};
use std::alloc::{alloc, dealloc};

/// Owns scratch columns, and frees them when it is dropped.
#[derive(Default)]
pub(super) struct Scratch {
    blocks: Vec<Block>,
}

/// The memory of one column that is not empty.
pub(super) struct Block {
    first: Address<u8>,
    layout: Layout,
    item_bytes: usize,
}

impl Block {
    /// Asks for the cache line after that of item `i`.
    #[inline]
    pub(super) fn prefetch_after(&self, i: usize) {
        let _line = self.first.at(i.wrapping_mul(self.item_bytes)).wrapping_add(64);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 has this instruction, and it accepts any address.
        unsafe {
            core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(_line.cast());
        }
    }
}

impl Scratch {
    /// Room for `len` items, not initialised. It is live for as long as `self` is.
    pub(super) fn columns<C: Columns>(&mut self, len: usize) -> Result<C> {
        C::allocate(len, &mut |item, len| self.column(item, len))
    }

    pub(super) fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    fn column(&mut self, item: Layout, len: usize) -> Result<*mut u8> {
        let bytes = item.size().saturating_mul(len);
        if bytes == 0 {
            return Ok(core::ptr::without_provenance_mut(item.align()));
        }
        let layout = Layout::from_size_align(bytes, item.align()).map_err(|_| Error::OutOfMemory { bytes })?;
        // SAFETY: the layout is not empty.
        let first = unsafe { alloc(layout) };
        if first.is_null() {
            return Err(Error::OutOfMemory { bytes });
        }
        self.blocks.push(Block { first: Address::new(first), layout, item_bytes: item.size() });
        #[cfg(target_os = "linux")]
        prefer_huge_pages(first, bytes);
        Ok(first)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        for block in &self.blocks {
            // SAFETY: `column` allocated this block with this layout.
            unsafe { dealloc(block.first.at(0), block.layout) }
        }
    }
}

/// Touching fresh memory a small page at a time would take a quarter of a radix sort's time. A refusal does no harm.
#[cfg(target_os = "linux")]
fn prefer_huge_pages(first: *mut u8, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = first.addr().wrapping_neg() % HUGE_PAGE;
    let whole = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if whole > 0 {
        // SAFETY: the pages lie inside the block, and this advice does not change what they hold.
        unsafe { libc::madvise(first.add(skipped).cast(), whole, libc::MADV_HUGEPAGE) };
    }
}
