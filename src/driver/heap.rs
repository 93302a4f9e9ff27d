//! A policy's device memory: from its GPU's pool, or straight from the driver on a GPU that has no pools.

use super::pool::Share;
use super::{Entered, Stream, lock, sys};
use crate::base::limits::ALIGNMENT;
use crate::{Error, Result};
use std::alloc::Layout;
use std::collections::BTreeMap;
use std::ptr::NonNull;
use std::sync::{Mutex, OnceLock};

pub struct DeviceHeap {
    pooled: bool,
    /// The first allocation makes it, so a policy that only has an allocator of the caller's makes no pool.
    share: OnceLock<Share>,
    /// For each allocation that is aligned beyond [`ALIGNMENT`], the address that the driver gave.
    shifted: Mutex<BTreeMap<u64, u64>>,
}

impl DeviceHeap {
    pub fn new(pooled: bool) -> Self {
        Self { pooled, share: OnceLock::new(), shifted: Mutex::default() }
    }

    /// Whether it has taken memory from the pool.
    pub fn uses_pool(&self) -> bool {
        self.share.get().is_some()
    }

    /// Memory that work on `stream` may use from now on. `layout` is not empty.
    pub fn allocate(&self, inside: &Entered, stream: &Stream, layout: Layout) -> Result<NonNull<u8>> {
        let bytes = padded_size(layout);
        let address = if bytes <= inside.gpu.memory_bytes { self.request(inside, stream, bytes)? } else { 0 };
        let aligned = address.next_multiple_of(layout.align() as u64);
        let first = NonNull::new(aligned as *mut u8).ok_or(Error::OutOfMemory { bytes: layout.size() })?;
        if layout.align() > ALIGNMENT {
            lock(&self.shifted).insert(aligned, address);
        }
        Ok(first)
    }

    /// An address, or 0 if there is not enough memory.
    fn request(&self, inside: &Entered, stream: &Stream, bytes: usize) -> Result<u64> {
        if !self.pooled {
            // SAFETY: the context is current, and `address` is a local.
            return address_from(inside, |address| unsafe { sys::cuMemAlloc_v2(address, bytes) });
        }
        let share = match self.share.get() {
            Some(share) => share,
            None => Share::new(inside).map(|share| self.share.get_or_init(|| share))?,
        };
        let from_pool = || address_from(inside, |address| share.allocate(inside, stream, address, bytes));
        let mut address = from_pool()?;
        if address == 0 {
            // A pool gives back only what it knows to be free, which it learns from a wait.
            stream.synchronize(inside)?;
            share.empty_pool(inside);
            address = from_pool()?;
        }
        if address == 0 {
            share.empty_pool(inside);
        }
        Ok(address)
    }

    /// Without a pool, it waits for the stream.
    ///
    /// # Safety
    /// `first` came from this heap with this layout, and only work that is already on `stream` still uses it.
    pub unsafe fn free(&self, inside: &Entered, stream: &Stream, first: NonNull<u8>, layout: Layout) {
        let aligned = first.as_ptr() as u64;
        let shifted = if layout.align() > ALIGNMENT { lock(&self.shifted).remove(&aligned) } else { None };
        let address = shifted.unwrap_or(aligned);
        if let Some(share) = self.share.get() {
            // SAFETY: the caller's promise.
            unsafe { share.free(inside, stream, address, padded_size(layout)) }
        } else if stream.synchronize(inside).is_ok() {
            // SAFETY: the caller's promise, and the work on the stream is over.
            unsafe { sys::cuMemFree_v2(address) };
        }
    }
}

/// What to ask of the driver, which aligns only to [`ALIGNMENT`].
fn padded_size(layout: Layout) -> usize {
    layout.size() + layout.align().saturating_sub(ALIGNMENT)
}

/// The address that `allocate` sets, or 0 if there is not enough memory.
fn address_from(inside: &Entered, allocate: impl FnOnce(&mut u64) -> sys::CUresult) -> Result<u64> {
    let mut address = 0;
    match allocate(&mut address) {
        sys::CUDA_ERROR_OUT_OF_MEMORY => Ok(0),
        code => inside.gpu.check(code, "allocate memory").map(|()| address),
    }
}
