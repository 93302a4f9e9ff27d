//! The rules of a launch that `Cuda` and `Sim` share, so that they refuse the same calls in the same words.

use crate::device::Loader;
use crate::{Error, Result};
use core::alloc::Layout;
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::fault::Fault;

/// Every allocation on a device is aligned to at least this.
pub const ALIGNMENT: usize = 256;

const MOST_BLOCKS: usize = i32::MAX as usize;

/// What is left of a GPU's 32,764 bytes of parameters after the panic slot, the stop word and the place.
const MOST_KERNEL_BYTES: usize = 32_744;

/// What a launch needs to know of a kernel's type. With it, the code that launches is compiled only once.
#[derive(Clone, Copy)]
pub struct Needs {
    pub bytes: usize,
    pub threads: usize,
    pub resident_blocks: usize,
    pub shared_bytes: usize,
}

impl Needs {
    pub const fn of<K: Kernel>() -> Self {
        Self {
            bytes: size_of::<K>(),
            threads: K::THREADS,
            resident_blocks: K::RESIDENT_BLOCKS,
            shared_bytes: K::SHARED_BYTES,
        }
    }

    /// Refuses a kernel that does not fit a device whose blocks may have `most_shared_bytes`.
    #[inline]
    pub fn check(self, most_shared_bytes: usize) -> Result<()> {
        within("bytes for its ranges and what its closures capture", self.bytes, MOST_KERNEL_BYTES)?;
        within("bytes of shared memory for items of this size", self.shared_bytes, most_shared_bytes)
    }
}

/// Refuses a job before its first launch if a later one would not fit, so that no data is left half moved.
pub struct Fits {
    pub most_shared_bytes: usize,
}

impl Loader for Fits {
    fn shared_bytes(&self) -> usize {
        self.most_shared_bytes
    }

    #[inline]
    fn load<K: Kernel>(&self) -> Result<()> {
        Needs::of::<K>().check(self.most_shared_bytes)
    }
}

/// The size of a grid, if a GPU can have it.
pub fn grid(blocks: usize) -> Result<u32> {
    debug_assert_ne!(blocks, 0, "a grid has at least one block");
    within("blocks of threads", blocks, MOST_BLOCKS).map(|()| blocks as u32)
}

#[inline]
fn within(resource: &'static str, needed: usize, limit: usize) -> Result<()> {
    if needed <= limit { Ok(()) } else { Err(Error::LimitExceeded { resource, needed, limit }) }
}

/// The layout of scratch for `len` items.
pub fn scratch_layout(item: Layout, len: usize) -> Result<Layout> {
    let bytes = item.pad_to_align().size().saturating_mul(len);
    Layout::from_size_align(bytes, item.align().max(ALIGNMENT)).map_err(|_| Error::OutOfMemory { bytes })
}

/// A buffer that hands out scratch from front to back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Arena {
    next: *mut u8,
    left: usize,
}

impl Arena {
    pub const EMPTY: Self = Self::new(core::ptr::null_mut(), 0);

    pub const fn new(first: *mut u8, bytes: usize) -> Self {
        Self { next: first, left: bytes }
    }

    /// The next piece, if there is room for it.
    pub fn take(&mut self, layout: Layout) -> Option<*mut u8> {
        let gap = self.next.addr().wrapping_neg() % layout.align();
        self.left = self.left.checked_sub(gap + layout.size())?;
        let first = self.next.wrapping_add(gap);
        self.next = first.wrapping_add(layout.size());
        Some(first)
    }

    /// The next piece of scratch that a caller has lent. An empty piece takes no room.
    pub fn lend(&mut self, layout: Layout) -> Result<*mut u8> {
        if layout.size() == 0 {
            return Ok(core::ptr::without_provenance_mut(layout.align()));
        }
        self.take(layout).ok_or(Error::ScratchTooSmall { needed: layout.size() + layout.align(), len: self.left })
    }
}

/// The error for what a call's fault slot holds.
pub fn check_fault(code: u32) -> Result<()> {
    match Fault::from_code(code) {
        None => Ok(()),
        Some(Fault::LawlessOrder) => Err(Error::LawlessOrder {}),
        Some(Fault::UnsteadyKey) => Err(Error::UnsteadyKey {}),
    }
}
