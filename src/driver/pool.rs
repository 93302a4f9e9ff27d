//! A GPU's memory pool, which allocates and frees in the order of a stream.

use super::sys::{self, CUresult};
use super::{Entered, Gpu, Stream, lock};
use crate::Result;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// It keeps what is freed, so that a repeated call does not go back to the operating system.
///
/// All policies on a GPU share one, because each pool reserves addresses for twice the GPU's memory.
pub struct Pool {
    gpu: &'static Gpu,
    handle: sys::CUmemoryPool,
    /// The sum of the peaks of the [`Share`]s that are alive.
    wanted: AtomicUsize,
}

// SAFETY: any thread may use a pool, and several at once.
unsafe impl Send for Pool {}
// SAFETY: as for `Send`.
unsafe impl Sync for Pool {}

impl Pool {
    fn new(inside: &Entered) -> Result<Self> {
        const ACTION: &str = "create a memory pool";
        let (gpu, mut handle) = (inside.gpu, ptr::null_mut());
        let properties = sys::CUmemPoolProps {
            allocation_type: sys::CU_MEM_ALLOCATION_TYPE_PINNED,
            location_type: sys::CU_MEM_LOCATION_TYPE_DEVICE,
            location_id: gpu.ordinal as i32,
            ..Default::default()
        };
        // SAFETY: the context is current, and both are locals.
        gpu.check(unsafe { sys::cuMemPoolCreate(&mut handle, &properties) }, ACTION)?;
        let pool = Self { gpu, handle, wanted: AtomicUsize::new(0) };

        // The driver could otherwise make one policy's stream wait for another's, to reuse what that has yet to free.
        let (mut keep, mut may_link_streams) = (u64::MAX, 0i32);
        for (attribute, value) in [
            (sys::CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, (&raw mut keep).cast()),
            (sys::CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES, (&raw mut may_link_streams).cast()),
        ] {
            // SAFETY: each value has the type of its attribute.
            gpu.check(unsafe { sys::cuMemPoolSetAttribute(handle, attribute, value) }, ACTION)?;
        }
        Ok(pool)
    }

    /// Gives back what is free, until the pool is down to `bytes`. It knows that memory is free only after a wait.
    fn trim_to(&self, _: &Entered, bytes: usize) {
        // SAFETY: the pool is alive, and only memory that is free is given back.
        unsafe { sys::cuMemPoolTrimTo(self.handle, bytes) };
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        if let Ok(_inside) = self.gpu.enter_to_release() {
            // SAFETY: nothing else has the handle. The driver keeps the memory until the frees on streams are done.
            unsafe { sys::cuMemPoolDestroy(self.handle) };
        }
    }
}

/// One policy's use of its GPU's pool. When it ends, the pool keeps only as much as the other policies have needed.
pub struct Share {
    pool: Arc<Pool>,
    /// The bytes that it holds now, and the most that it has held.
    held: AtomicUsize,
    peak: AtomicUsize,
}

impl Share {
    /// The first share makes the pool, and the last one destroys it.
    pub fn new(inside: &Entered) -> Result<Self> {
        let mut current = lock(&inside.gpu.pool);
        let pool = current.upgrade().map_or_else(|| Pool::new(inside).map(Arc::new), Ok)?;
        *current = Arc::downgrade(&pool);
        Ok(Self { pool, held: AtomicUsize::new(0), peak: AtomicUsize::new(0) })
    }

    /// Sets `address` to memory that work on `stream` may use from now on.
    pub fn allocate(&self, _: &Entered, stream: &Stream, address: &mut u64, bytes: usize) -> CUresult {
        // SAFETY: the pool and the stream are alive.
        let code = unsafe { sys::cuMemAllocFromPoolAsync(address, bytes, self.pool.handle, stream.handle) };
        if code == sys::CUDA_SUCCESS {
            let held = self.held.fetch_add(bytes, Relaxed) + bytes;
            self.pool.wanted.fetch_add(held.saturating_sub(self.peak.fetch_max(held, Relaxed)), Relaxed);
        }
        code
    }

    /// # Safety
    /// This share allocated `bytes` at `address`, and only work that is already on `stream` still uses them.
    pub unsafe fn free(&self, _: &Entered, stream: &Stream, address: u64, bytes: usize) {
        self.held.fetch_sub(bytes, Relaxed);
        // SAFETY: the caller's promise. It fails only if the context is lost, and then so is the memory.
        unsafe { sys::cuMemFreeAsync(address, stream.handle) };
    }

    /// Has the pool give back all that it keeps, for any policy.
    pub fn empty_pool(&self, inside: &Entered) {
        self.pool.trim_to(inside, 0);
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        let peak = *self.peak.get_mut();
        let wanted = self.pool.wanted.fetch_sub(peak, Relaxed) - peak;
        if let Ok(inside) = self.pool.gpu.enter_to_release() {
            self.pool.trim_to(&inside, wanted);
        }
    }
}
