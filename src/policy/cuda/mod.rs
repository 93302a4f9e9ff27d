//! The policy that runs on an NVIDIA GPU.

mod allocator;
mod call;
mod client;
mod engine;
mod graphs;
mod guest;
mod mailbox;
mod queue;
mod recorded;

pub use allocator::Allocator;
pub(super) use call::Ptx;
pub use recorded::Recording;

use super::auto::Chosen;
use super::{Auto, Policy};
use crate::backend::queue::{Handle, OwnKernels};
use crate::backend::{Primitive, Storage};
use crate::base::Device;
use crate::base::{Place, limits};
use crate::driver::registry::{self, NoImage};
use crate::driver::{CUcontext, DeviceHeap, Entered, Gpu, Keeper, Stream};
use crate::policy::Backend;
use crate::{Error, Result};
use call::CudaCall;
use client::{Client, InnerJobs, Waits};
use core::alloc::Layout;
use core::ffi::c_void;
use core::fmt;
use core::mem::MaybeUninit;
use engine::GpuEngine;
use queue::Queue;
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::range::{Memory, Write};
use std::sync::{Arc, Weak};

/// Runs on an NVIDIA GPU, in its primary context. The crate that makes the calls needs `scramjet::kernels!();`.
///
/// A policy has a stream, which its clones share. A call has finished when it returns.
///
/// ```
/// match scramjet::Cuda::new(0) {
///     Ok(cuda) => println!("running on {}", cuda.name()),
///     Err(why) => println!("{why}"),
/// }
/// ```
#[derive(Clone)]
pub struct Cuda(Arc<Client>, #[expect(dead_code, reason = "it waits when it is dropped")] Option<Arc<InnerJobs>>);

impl Cuda {
    /// A policy for the GPU with this ordinal, with a non-blocking stream of its own.
    ///
    /// Its memory comes from a pool that all policies on the GPU share. The pool keeps what the policy frees until the
    /// GPU runs short, or the policy and its vectors are dropped.
    ///
    /// # Errors
    /// [`Error::GpuUnavailable`] if there is no driver or no such GPU, or one of them is too old.
    pub fn new(ordinal: usize) -> Result<Self> {
        Self::open(ordinal, true, Stream::new)
    }

    /// As [`new`](Self::new) on a GPU that has no memory pools. It is for tests, and not part of the API.
    #[doc(hidden)]
    pub fn __without_pool(ordinal: usize) -> Result<Self> {
        Self::open(ordinal, false, Stream::new)
    }

    /// A policy on a stream of another library.
    ///
    /// # Safety
    /// The stream is in `context`, is the same for all threads, and lives as long as `keeper`.
    pub(crate) unsafe fn adopt(
        ordinal: usize,
        context: CUcontext,
        stream: *mut c_void,
        keeper: Keeper,
    ) -> Result<Self> {
        Self::open(ordinal, true, |inside| {
            if !inside.gpu.has_context(context) {
                return Err(Error::invalid_argument(format!(
                    "the stream is not in the primary context of GPU {ordinal}, where Scramjet works: make the context \
                     with cudarc's `CudaContext::new` or cust's `Context::new`"
                )));
            }
            // SAFETY: the caller's promise, and the context is the primary one.
            Ok(unsafe { Stream::borrowed(inside.gpu, stream, Some(keeper)) })
        })
    }

    fn open(ordinal: usize, may_pool: bool, stream: impl FnOnce(&Entered) -> Result<Stream>) -> Result<Self> {
        check_gpu_code()?;
        let inside = Gpu::open(ordinal)?.enter()?;
        queue::drop_parked(&inside);
        let heap = DeviceHeap::new(may_pool && inside.gpu.has_pools);
        let queue = Queue::new(stream(&inside)?, Arc::new(heap));
        Ok(Self(Arc::new(Client { queue, allocator: None, waits: Waits::Always, inner_jobs: Weak::new() }), None))
    }

    /// A queue on a new stream, or on this policy's if the program can put work of its own there.
    fn queue_with(&self, own: OwnKernels) -> Result<Handle> {
        let mut client = Client::clone(&self.0);
        if !client.queue.stream.is_exposed() {
            client.queue = Queue::new(Stream::new(&self.0.enter()?)?, self.0.queue.heap.clone());
        }
        let client = Arc::new(client);
        crate::backend::queue::Queue::on_device(client.clone(), GpuEngine::new(client)?, own)
    }

    fn changed(&self, change: impl FnOnce(&mut Client)) -> Self {
        let mut client = Client::clone(&self.0);
        change(&mut client);
        Self(Arc::new(client), None)
    }

    /// This policy, but all of its scratch and new vectors come from `allocator`. The stream is the same.
    #[must_use]
    pub fn with_allocator(&self, allocator: impl Allocator + 'static) -> Self {
        self.changed(|client| client.allocator = Some(Arc::new(allocator)))
    }

    /// This policy, but all of its work goes to `stream`: a `CUstream` or `cudaStream_t`, or null for the default one.
    ///
    /// # Safety
    /// The stream belongs to this GPU's primary context, and is not the per-thread default stream. It outlives the
    /// policy, those made from it and their vectors.
    #[must_use]
    pub unsafe fn with_stream(&self, stream: *mut c_void) -> Self {
        // SAFETY: the caller's promise.
        let queue = Queue::new(unsafe { Stream::borrowed(self.0.gpu(), stream, None) }, self.0.queue.heap.clone());
        self.changed(|client| client.queue = queue)
    }

    /// This policy, but a call that returns no value to the host does not wait. It is Thrust's `par_nosync`.
    ///
    /// A panic or a fault in such a call is reported by the next wait on this stream:
    /// [`synchronize`](Self::synchronize), a copy to or from the host, or a call that waits. Dropping the last policy
    /// and vector of the stream waits too. So does a call of several steps, such as `shuffle`, after a step that could
    /// panic.
    ///
    /// # Safety
    /// Until the stream has been waited for, what a call borrowed or made stays alive and is used on this stream only.
    /// (A vector that was made on this stream may be dropped.) If the wait reports a panic, a vector that such a call
    /// made or grew is not read.
    #[must_use]
    #[doc(alias = "par_nosync")]
    pub unsafe fn no_wait(&self) -> Self {
        self.changed(|client| client.waits = Waits::Never)
    }

    /// Waits for all work on the stream, and reports the first failure of a call that did not wait.
    pub fn synchronize(&self) -> Result<()> {
        self.0.queue.wait(&self.0.enter()?, None)
    }

    /// The `CUstream`, for work of your own. It lives as long as this policy.
    pub fn stream(&self) -> *mut c_void {
        self.0.queue.stream.expose()
    }

    /// The number of the GPU.
    pub fn ordinal(&self) -> usize {
        self.0.gpu().ordinal
    }

    /// The name of the GPU, such as `NVIDIA H100 80GB HBM3`.
    pub fn name(&self) -> &str {
        &self.0.gpu().name
    }
}

/// Fails if this platform or toolchain could build no GPU code at all. The registry then says so of any kernel.
fn check_gpu_code() -> Result<()> {
    #[derive(Clone, Copy)]
    struct Nothing;
    // SAFETY: it uses no shared memory.
    unsafe impl Kernel for Nothing {
        const THREADS: usize = 32;
        unsafe fn run(&self) {}
    }
    match registry::image::<Nothing>() {
        Err(missing @ NoImage::Unavailable(_)) => Err(Error::from(missing)),
        _ => Ok(()),
    }
}

impl fmt::Debug for Cuda {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (mut fields, stream) = (f.debug_struct("Cuda"), self.0.queue.stream.handle());
        fields.field("ordinal", &self.ordinal()).field("stream", &stream).field("waits", &self.0.waits());
        fields.finish_non_exhaustive()
    }
}

impl Policy for Cuda {
    type Space = Device;
}

impl Backend for Cuda {
    #[inline]
    fn place(&self) -> Place {
        self.0.place()
    }

    fn storage(&self) -> Arc<dyn Storage> {
        self.0.clone()
    }

    fn to_auto(&self) -> Auto {
        Auto::plain(Chosen::Cuda(self.clone()))
    }

    #[inline]
    fn open_queue(&self) -> Result<Handle> {
        self.queue_with(OwnKernels::of::<Ptx>())
    }

    unsafe fn push<J: Primitive, W: Write<Item = J::Output>>(&self, to: &Handle, job: J, result: W) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { to.push::<Ptx, J>(job, result) }
    }

    fn for_inner_jobs(&self) -> Self {
        if self.0.waits == Waits::Never {
            self.changed(|client| client.waits = Waits::IfItCanPanic)
        } else if self.0.waits() && self.0.frees_in_order() {
            let jobs = Arc::new(InnerJobs(self.0.queue.clone()));
            Self(self.changed(|client| client.inner_jobs = Arc::downgrade(&jobs)).0, Some(jobs))
        } else {
            self.clone()
        }
    }

    unsafe fn run<J: Primitive>(&self, job: J) -> Result<J::Output> {
        let layout = Layout::new::<J::Output>();
        let mut copy = MaybeUninit::<J::Output>::uninit();
        let mut output = copy.as_mut_ptr();
        // SAFETY: the caller's promise. A job that succeeds has written its output, and the call has waited for that.
        unsafe {
            let _call = CudaCall::run(&self.0, self.0.waits() || layout.size() > 0, |call| {
                let direct = call.result_slot(layout);
                let slot = direct.map_or_else(|| call.scratch(limits::scratch_layout(layout, 1)?), Ok)?;
                call.submit(job, Memory::new(slot.cast()))?;
                match direct {
                    Some(_) => output = slot.cast(),
                    None if layout.size() > 0 => call.download(output.cast(), slot, layout.size())?,
                    None => {}
                }
                Ok(())
            })?;
            Ok(output.read())
        }
    }

    unsafe fn run_into<J: Primitive, W: Write<Item = J::Output>>(&self, job: J, result: W) -> Result<()> {
        // SAFETY: the caller's promise, which `no_wait` extends to the end of the stream's work.
        CudaCall::run(&self.0, self.0.waits(), |call| unsafe { call.submit(job, result) }).map(drop)
    }

    fn load<J: Primitive, W: Write<Item = J::Output>>(&self, job: J, result: W) -> Result<()> {
        // Beginning a call also makes the stream's workspace.
        CudaCall::run(&self.0, false, |call| call.load(job, result)).map(drop)
    }
}
