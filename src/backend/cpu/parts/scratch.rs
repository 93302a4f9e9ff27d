//! Memory that lasts as long as one job.

use crate::backend::{Heap, Storage};
use crate::base::Arena;
use crate::{Error, Result};
use core::alloc::Layout;
use core::ptr::NonNull;
use scramjet_kernels::range::Columns;
use std::sync::Mutex;

/// Hands out scratch columns: from the caller's memory, or else from the heap until it is dropped.
#[derive(Default)]
pub struct CpuScratch {
    lent: Option<Mutex<Arena>>,
    owned: Vec<(NonNull<u8>, Layout)>,
}

// SAFETY: it only hands out addresses, and a shared reference reaches the arena under its lock.
unsafe impl Sync for CpuScratch {}

/// Enough lent memory for `len` items in each column. One more item in each pays for its alignment.
pub fn bytes_for<C: Columns>(len: usize) -> usize {
    let mut bytes = 0usize;
    _ = C::allocate(len.saturating_add(1), &mut |item, len| {
        bytes = bytes.saturating_add(item.size().saturating_mul(len));
        Ok::<_, ()>(core::ptr::null_mut())
    });
    bytes
}

impl CpuScratch {
    /// Scratch that never allocates.
    ///
    /// # Safety
    /// The arena is host memory that nothing else uses while this lives.
    pub unsafe fn lent(arena: Arena) -> Self {
        Self { lent: Some(Mutex::new(arena)), owned: Vec::new() }
    }

    pub fn is_lent(&self) -> bool {
        self.lent.is_some()
    }

    /// Scratch for a job within this one's, which may run beside others: the next `bytes` of lent memory, or the heap.
    pub fn split_off(&self, bytes: usize) -> Result<Self> {
        let Some(arena) = &self.lent else { return Ok(Self::default()) };
        let layout = Layout::array::<u8>(bytes).map_err(|_| Error::OutOfMemory { bytes })?;
        // SAFETY: the arena hands out each piece once.
        Ok(unsafe { Self::lent(Arena::new(lend(arena, layout)?, bytes)) })
    }

    /// Room for `len` items, not initialised. It is live for as long as `self` is.
    pub fn columns<C: Columns>(&mut self, len: usize) -> Result<C> {
        C::allocate(len, &mut |item, len| self.column(item, len))
    }

    fn column(&mut self, item: Layout, len: usize) -> Result<*mut u8> {
        let bytes = item.size().saturating_mul(len);
        if bytes == 0 {
            return Ok(core::ptr::without_provenance_mut(item.align()));
        }
        let layout = Layout::from_size_align(bytes, item.align()).map_err(|_| Error::OutOfMemory { bytes })?;
        match &self.lent {
            Some(arena) => lend(arena, layout),
            None => self.allocate(layout),
        }
    }

    /// `layout` is not empty.
    fn allocate(&mut self, layout: Layout) -> Result<*mut u8> {
        let first = Heap.allocate(layout)?;
        self.owned.push((first, layout));
        Ok(first.as_ptr())
    }
}

fn lend(arena: &Mutex<Arena>, layout: Layout) -> Result<*mut u8> {
    arena.lock().expect("lending does not panic").lend(layout)
}

impl Drop for CpuScratch {
    fn drop(&mut self) {
        for &(first, layout) in &self.owned {
            // SAFETY: it was allocated with this layout.
            unsafe { Heap.free(first, layout) }
        }
    }
}
