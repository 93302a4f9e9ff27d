//! Memory that lasts as long as one job.

use crate::{Error, Result};
use core::alloc::Layout;
use scramjet_kernels::range::Columns;
use std::alloc::{alloc, dealloc};

/// Owns scratch columns, and frees them when it is dropped.
#[derive(Default)]
pub(super) struct Scratch {
    blocks: Vec<(*mut u8, Layout)>,
}

impl Scratch {
    /// Room for `len` items, not initialised. It is live for as long as `self` is.
    pub(super) fn columns<C: Columns>(&mut self, len: usize) -> Result<C> {
        C::allocate(len, &mut |item, len| self.column(item, len))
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
        self.blocks.push((first, layout));
        Ok(first)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        for &(first, layout) in &self.blocks {
            // SAFETY: `column` allocated this block with this layout.
            unsafe { dealloc(first, layout) }
        }
    }
}
