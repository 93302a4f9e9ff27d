//! Host memory that a GPU reaches at the same address.

use super::library::check_not_forked;
use super::{Entered, Gpu, lock, sys};
use crate::backend::{Place, Storage};
use crate::policy::ALIGNMENT;
use crate::{Error, Result};
use std::alloc::Layout;
use std::ptr::{self, NonNull};
use std::sync::Mutex;

/// The address and size of each piece that is not in use. Pinning is slow, and unpinning waits for the whole GPU, so
/// pieces are kept. They come in two sizes, and there are only as many as were once in use together.
pub type SparePinned = Mutex<Vec<(usize, usize)>>;

/// Pinned memory, not initialised. The GPU must have finished with it before it is dropped.
pub struct Pinned {
    gpu: &'static Gpu,
    address: usize,
    bytes: usize,
}

impl Pinned {
    pub fn new(inside: &Entered, bytes: usize) -> Result<Self> {
        let gpu = inside.gpu;
        if let Some((address, _)) = lock(&gpu.pinned).extract_if(.., |spare| spare.1 == bytes).next() {
            return Ok(Self { gpu, address, bytes });
        }
        let address = pin(inside, bytes, sys::CU_MEMHOSTALLOC_DEVICEMAP)?.as_ptr() as usize;
        Ok(Self { gpu, address, bytes })
    }

    pub fn first(&self) -> *mut u8 {
        self.address as *mut u8
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        if check_not_forked().is_ok() {
            lock(&self.gpu.pinned).push((self.address, self.bytes));
        }
    }
}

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
        pin(&self.0.enter()?, layout.size(), sys::CU_MEMHOSTALLOC_PORTABLE)
    }

    unsafe fn free(&self, first: NonNull<u8>, _: Layout) {
        if let Ok(_inside) = self.0.enter_to_release() {
            // SAFETY: the caller's promise.
            unsafe { sys::cuMemFreeHost(first.as_ptr().cast()) };
        }
    }
}

fn pin(inside: &Entered, bytes: usize, flags: u32) -> Result<NonNull<u8>> {
    let mut first = ptr::null_mut();
    // SAFETY: the context is current, and `first` is a local.
    match unsafe { sys::cuMemHostAlloc(&mut first, bytes, flags) } {
        sys::CUDA_ERROR_OUT_OF_MEMORY => {}
        code => inside.gpu.check(code, "pin host memory")?,
    }
    NonNull::new(first.cast()).ok_or(Error::OutOfMemory { bytes })
}
