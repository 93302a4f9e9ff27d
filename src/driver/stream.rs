//! A stream, and the work that can be put on it.

use super::capture::{self, Relaxed};
use super::{Entered, Gpu, Launch, sys};
use crate::Result;
use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{self, AtomicBool, AtomicU64, Ordering::SeqCst};

pub type Keeper = Arc<dyn Send + Sync>;

pub struct Stream {
    pub gpu: &'static Gpu,
    pub(super) handle: sys::CUstream,
    owned: bool,
    /// What keeps a stream of another library alive.
    keeper: Option<Keeper>,
    /// Whether the program has the handle, and so could begin a capture.
    exposed: AtomicBool,
    /// How often work was left running.
    left: AtomicU64,
    /// How many of those times a wait has come after.
    awaited: AtomicU64,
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
            left: 0.into(),
            awaited: 0.into(),
        })
    }

    /// # Safety
    /// `handle` is a stream of the GPU's primary context, the same for all threads, and it outlives the result or
    /// `keeper`.
    pub unsafe fn borrowed(gpu: &'static Gpu, handle: *mut c_void, keeper: Option<Keeper>) -> Self {
        Self { gpu, handle, owned: false, keeper, exposed: true.into(), left: 0.into(), awaited: 0.into() }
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

    /// Notes that work has been put on the stream, and is not waited for.
    #[inline]
    pub fn leave_running(&self) {
        self.left.fetch_add(1, SeqCst);
    }

    /// Whether a wait has come after all such work.
    #[inline]
    pub fn has_caught_up(&self) -> bool {
        self.left.load(SeqCst) == self.awaited.load(SeqCst)
    }

    /// Waits for all the work that is on the stream now.
    pub fn synchronize(&self, _: &Entered) -> Result<()> {
        let left = self.left.load(SeqCst);
        // SAFETY: the stream is alive.
        let wait = || unsafe { sys::cuStreamSynchronize(self.handle) };
        let mut code = wait();
        if code == sys::CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED {
            // A capture on another stream forbids waits, but this one's kernels may still use what a call has borrowed.
            let _relaxed = Relaxed::new();
            code = wait();
        }
        self.awaited.fetch_max(left, SeqCst);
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
        unsafe { self.start_copy(inside, to, from, bytes) }.and(self.synchronize(inside))
    }

    /// # Safety
    /// Each side is device or pinned memory that is valid for `bytes` until the stream has got past this, and they do
    /// not overlap.
    pub unsafe fn start_copy(&self, _: &Entered, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        self.gpu.check(unsafe { sys::cuMemcpyAsync(to as u64, from as u64, bytes, self.handle) }, "copy memory")
    }

    /// Whether the context is known to have failed, so that a wait would end at once with the error.
    pub fn has_failed(&self) -> bool {
        // SAFETY: the stream is alive, and its context is current.
        let state = self.gpu.enter().map(|_inside| unsafe { sys::cuStreamQuery(self.handle) });
        !matches!(state, Ok(sys::CUDA_SUCCESS | sys::CUDA_ERROR_NOT_READY))
    }

    /// If it `overlaps`, it is set up while the kernel before it runs, where the GPU can do that. That is quicker even
    /// on an idle stream.
    ///
    /// # Safety
    /// The launch has a value of its function's type, whose conditions hold for its grid. The memory of its setting
    /// lasts until the kernel ends.
    pub unsafe fn launch(&self, _: &Entered, launch: &Launch, overlaps: bool) -> Result<()> {
        let code = launch.describe(
            |&sys::CUDA_KERNEL_NODE_PARAMS { function, grid, block, shared_bytes, parameters, .. }| {
                let (stream, attribute_count) = (self.handle, u32::from(overlaps && self.gpu.overlaps_launches));
                let config = sys::CUlaunchConfig {
                    grid,
                    block,
                    shared_bytes,
                    stream,
                    attributes: &sys::OVERLAP,
                    attribute_count,
                };
                // SAFETY: the caller's promise. The kernel waits for the one before it, and the driver copies the
                // parameters.
                unsafe { sys::cuLaunchKernelEx(&config, function, parameters, ptr::null_mut()) }
            },
        );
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
