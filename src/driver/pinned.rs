//! Host memory that a GPU reaches at the same address.

use super::library::check_not_forked;
use super::{Entered, Gpu, lock, sys};
use crate::{Error, Result};
use std::ptr::{self, NonNull};
use std::sync::Mutex;

/// The address and size of each piece that is not in use. Pinning is slow, and unpinning waits for the whole GPU, so
/// pieces are kept. They come in three sizes, and there are only as many as were once in use together.
pub type SparePinned = Mutex<Vec<(usize, usize)>>;

/// The smallest of those sizes.
pub const PAGE_BYTES: usize = 4096;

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

/// Memory that is pinned for every GPU, until it is given to [`unpin`].
pub fn pin_for_all(inside: &Entered, bytes: usize) -> Result<NonNull<u8>> {
    pin(inside, bytes, sys::CU_MEMHOSTALLOC_PORTABLE)
}

/// # Safety
/// `first` came from [`pin_for_all`], and is not used again.
pub unsafe fn unpin(_: &Entered, first: NonNull<u8>) {
    // SAFETY: the caller's promise.
    unsafe { sys::cuMemFreeHost(first.as_ptr().cast()) };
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
