//! Device memory, allocated and freed in the order of a stream.

use super::{Entered, Gpu, Stream, lock};
use crate::policy::ALIGNMENT;
use crate::{Error, Result};
use cudarc::driver::sys::{self, CUresult};
use std::alloc::Layout;
use std::collections::BTreeMap;
use std::ptr::{self, NonNull};
use std::sync::{Arc, Mutex, Weak};

/// It keeps what is freed, so that a repeated call does not go back to the operating system.
pub struct Pool {
    gpu: &'static Gpu,
    handle: sys::CUmemoryPool,
    /// For each allocation that is aligned beyond [`ALIGNMENT`], the address that the driver gave.
    shifted: Mutex<BTreeMap<u64, u64>>,
}

// SAFETY: any thread may use a pool, and several at once.
unsafe impl Send for Pool {}
// SAFETY: as for `Send`.
unsafe impl Sync for Pool {}

impl Pool {
    pub fn new(inside: &Entered) -> Result<Arc<Self>> {
        const ACTION: &str = "create a memory pool";
        let (gpu, mut handle, mut keep) = (inside.gpu, ptr::null_mut(), u64::MAX);
        let mut properties = std::mem::MaybeUninit::<sys::CUmemPoolProps>::zeroed();
        // SAFETY: zero is the default of all other fields. A location is its type and then a 32-bit ordinal, though
        // the name of that field depends on the CUDA version that cudarc is built for.
        unsafe {
            let properties = properties.as_mut_ptr();
            (*properties).allocType = sys::CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED;
            let location = [sys::CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE as u32, gpu.ordinal as u32];
            (&raw mut (*properties).location).cast::<[u32; 2]>().write(location);
            gpu.check(sys::cuMemPoolCreate(&mut handle, properties), ACTION)?;
        }
        let pool = Arc::new(Self { gpu, handle, shifted: Mutex::default() });
        let threshold = sys::CUmemPool_attribute::CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
        // SAFETY: the value of this attribute is a `u64`.
        gpu.check(unsafe { sys::cuMemPoolSetAttribute(handle, threshold, (&raw mut keep).cast()) }, ACTION)?;

        let mut pools = lock(&gpu.pools);
        pools.retain(|pool| pool.strong_count() > 0);
        pools.push(Arc::downgrade(&pool));
        Ok(pool)
    }

    /// Memory that work on `stream` may use from now on. `layout` is not empty.
    pub fn allocate(&self, inside: &Entered, stream: &Stream, layout: Layout) -> Result<NonNull<u8>> {
        let bytes = layout.size() + layout.align().saturating_sub(ALIGNMENT);
        let mut address = 0;
        if bytes <= self.gpu.memory_bytes {
            address = self.try_allocate(stream, bytes)?;
            if address == 0 {
                // A pool gives back only what it knows to be free, which it learns from a wait.
                stream.synchronize(inside)?;
                self.trim_all();
                address = self.try_allocate(stream, bytes)?;
            }
            if address == 0 {
                self.trim_all();
            }
        }
        let aligned = address.next_multiple_of(layout.align() as u64);
        let first = NonNull::new(aligned as *mut u8).ok_or(Error::OutOfMemory { bytes: layout.size() })?;
        if layout.align() > ALIGNMENT {
            lock(&self.shifted).insert(aligned, address);
        }
        Ok(first)
    }

    /// An address, or 0 if there is not enough memory.
    fn try_allocate(&self, stream: &Stream, bytes: usize) -> Result<u64> {
        let mut address = 0;
        // SAFETY: the pool and the stream are alive, and `address` is a local.
        match unsafe { sys::cuMemAllocFromPoolAsync(&mut address, bytes, self.handle, stream.handle) } {
            CUresult::CUDA_ERROR_OUT_OF_MEMORY => Ok(0),
            code => self.gpu.check(code, "allocate memory").map(|()| address),
        }
    }

    /// Has every pool on this GPU give back what it keeps.
    fn trim_all(&self) {
        let pools: Vec<_> = lock(&self.gpu.pools).iter().filter_map(Weak::upgrade).collect();
        for pool in pools {
            // SAFETY: the pool is alive, and only memory that is free is given back.
            unsafe { sys::cuMemPoolTrimTo(pool.handle, 0) };
        }
    }

    /// # Safety
    /// `first` came from this pool with this layout, and only work that is already on `stream` still uses it.
    pub unsafe fn free(&self, _: &Entered, stream: &Stream, first: NonNull<u8>, layout: Layout) {
        let aligned = first.as_ptr() as u64;
        let address = if layout.align() > ALIGNMENT { lock(&self.shifted).remove(&aligned) } else { None };
        // SAFETY: the caller's promise. It fails only if the context is lost, and then so is the memory.
        unsafe { sys::cuMemFreeAsync(address.unwrap_or(aligned), stream.handle) };
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        if let Ok(_inside) = self.gpu.enter() {
            // SAFETY: nothing else has the handle. The driver waits for frees that are still on a stream.
            unsafe { sys::cuMemPoolDestroy(self.handle) };
        }
    }
}
