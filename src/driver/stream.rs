//! A stream, and the work that can be put on it.

use super::capture::{self, Relaxed};
use super::{Entered, Function, Gpu, sys};
use crate::Result;
use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{self, AtomicBool};

pub type Keeper = Arc<dyn Send + Sync>;

/// Where a kernel reports a panic, and learns of one.
pub struct PanicAddresses {
    /// Mapped host memory, which gets the code of the panic's site.
    pub panic_slot: *mut u64,
    /// A [`StopWord::parameter`](super::StopWord::parameter).
    pub stop_word: u64,
}

pub struct Stream {
    pub gpu: &'static Gpu,
    pub(super) handle: sys::CUstream,
    owned: bool,
    /// What keeps a stream of another library alive.
    keeper: Option<Keeper>,
    /// Whether the program has the handle, and so could begin a capture.
    exposed: AtomicBool,
}

// SAFETY: any thread may use a stream, and several at once.
unsafe impl Send for Stream {}
// SAFETY: as for `Send`.
unsafe impl Sync for Stream {}

impl Stream {
    /// A stream that does not wait for the default stream.
    pub fn new(inside: &Entered) -> Result<Self> {
        let (gpu, mut handle) = (inside.gpu, ptr::null_mut());
        // SAFETY: the context is current, and `handle` is a local.
        let code = unsafe { sys::cuStreamCreate(&mut handle, sys::CU_STREAM_NON_BLOCKING) };
        gpu.check(code, "create a stream").map(|()| Self {
            gpu,
            handle,
            owned: true,
            keeper: None,
            exposed: false.into(),
        })
    }

    /// # Safety
    /// `handle` is a stream of the GPU's primary context, the same for all threads, and it outlives the result or
    /// `keeper`.
    pub unsafe fn borrowed(gpu: &'static Gpu, handle: *mut c_void, keeper: Option<Keeper>) -> Self {
        Self { gpu, handle, owned: false, keeper, exposed: true.into() }
    }

    pub fn handle(&self) -> *mut c_void {
        self.handle
    }

    /// The handle, for the program's own work.
    pub fn expose(&self) -> *mut c_void {
        self.exposed.store(true, atomic::Ordering::Relaxed);
        self.handle
    }

    #[inline]
    pub fn is_exposed(&self) -> bool {
        self.exposed.load(atomic::Ordering::Relaxed)
    }

    /// Whether the stream lives for as long as this value does, with no promise from the caller.
    pub fn is_kept_alive(&self) -> bool {
        self.owned || self.keeper.is_some()
    }

    /// Whether the program is capturing a graph on it. Only an exposed stream costs a call to the driver.
    #[inline]
    pub fn is_capturing(&self, _: &Entered) -> bool {
        // SAFETY: the stream is alive, and its context is current.
        self.is_exposed() && unsafe { capture::is_capturing(self.handle) }
    }

    #[inline]
    pub fn check_not_capturing(&self, inside: &Entered) -> Result<()> {
        if self.is_capturing(inside) { Err(capture::refusal()) } else { Ok(()) }
    }

    /// Waits for all the work that is on the stream now.
    pub fn synchronize(&self, _: &Entered) -> Result<()> {
        // SAFETY: the stream is alive.
        let wait = || unsafe { sys::cuStreamSynchronize(self.handle) };
        let mut code = wait();
        if code == sys::CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED {
            // A capture on another stream forbids waits, but this one's kernels may still use what a call has borrowed.
            let _relaxed = Relaxed::new();
            code = wait();
        }
        self.gpu.check(code, "wait for a stream")
    }

    /// # Safety
    /// The bytes are device memory that stays valid until the stream has got past this.
    pub unsafe fn zero(&self, _: &Entered, first: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        self.gpu.check(unsafe { sys::cuMemsetD8Async(first as u64, 0, bytes, self.handle) }, "clear memory")
    }

    /// Copies within the GPU after the work that is on the stream, and waits.
    ///
    /// # Safety
    /// Both sides are device memory that is valid for `bytes`, and they do not overlap.
    pub unsafe fn copy(&self, inside: &Entered, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise, which lasts until the wait is over.
        let code = unsafe { sys::cuMemcpyDtoDAsync_v2(to as u64, from as u64, bytes, self.handle) };
        self.gpu.check(code, "copy within the GPU").and(self.synchronize(inside))
    }

    /// # Safety
    /// `kernel` points to a value of the function's type, whose conditions hold for this grid. The memory of
    /// `addresses` lasts until the kernel ends.
    pub unsafe fn launch(
        &self,
        _: &Entered,
        function: &Function,
        kernel: *const c_void,
        blocks: u32,
        addresses: PanicAddresses,
    ) -> Result<()> {
        let (PanicAddresses { mut panic_slot, mut stop_word }, mut place) = (addresses, self.gpu.place().code());
        // PTX has no empty parameters, so an empty kernel is passed as one byte.
        let kernel = if function.needs.bytes == 0 { ptr::from_ref(&0u8).cast() } else { kernel };
        let mut parameters =
            [kernel.cast_mut(), (&raw mut panic_slot).cast(), (&raw mut stop_word).cast(), (&raw mut place).cast()];
        let (threads, shared) = (function.needs.threads as u32, function.needs.shared_bytes as u32);
        // SAFETY: these are the four parameters of every entry, and the driver has copied them on return.
        let code = unsafe {
            let (parameters, extra) = (parameters.as_mut_ptr(), ptr::null_mut());
            sys::cuLaunchKernel(function.handle, blocks, 1, 1, threads, 1, 1, shared, self.handle, parameters, extra)
        };
        self.gpu.check(code, "launch a kernel")
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if self.owned
            && let Ok(_inside) = self.gpu.enter_to_release()
        {
            // SAFETY: nothing else has the handle. The driver lets the stream's work finish.
            unsafe { sys::cuStreamDestroy_v2(self.handle) };
        }
    }
}
