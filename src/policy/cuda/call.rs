//! One call on a GPU. Once a policy is warm, a small call asks the driver only for its launches and one wait.

use super::client::{Client, Waits};
use super::queue::{SMALL_SCRATCH, Workspace};
use crate::Result;
use crate::backend::gpu::{Call, Loader};
use crate::base::Arena;
use crate::base::limits;
use crate::driver::{Entered, Function, PanicAddresses};
use core::alloc::Layout;
use core::ffi::c_void;
use core::mem::ManuallyDrop;
use core::ptr;
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::range::Address;

pub struct CudaCall<'a> {
    client: &'a Client,
    inside: Entered,
    /// It goes back to the queue when the call is dropped.
    workspace: ManuallyDrop<Workspace>,
    /// Where scratch is sought first.
    arena: Arena,
}

impl<'a> CudaCall<'a> {
    /// Runs `enqueue`, and waits if `waits` or if it fails: its kernels may use what the caller has borrowed.
    #[inline]
    pub fn run(client: &'a Client, waits: bool, enqueue: impl FnOnce(&mut Self) -> Result<()>) -> Result<Self> {
        let mut call = Self::begin(client)?;
        let enqueued = enqueue(&mut call);
        call.finish(waits, enqueued).map(|()| call)
    }

    fn begin(client: &'a Client) -> Result<Self> {
        let inside = client.enter()?;
        let workspace = ManuallyDrop::new(client.queue.take_workspace(&inside)?);
        let mut call = Self { client, inside, workspace, arena: Arena::EMPTY };
        if call.workspace.mailbox.is_full() {
            call.wait()?;
        }
        call.workspace.stop_word.begin_call(&call.inside, &client.queue.stream)?;
        Ok(call)
    }

    fn finish(&mut self, waits: bool, enqueued: Result<()>) -> Result<()> {
        // The heap frees in the stream's order, so that need not come after the wait.
        if self.client.allocator.is_none() {
            self.free_scratch();
        }
        let must_be_checked = self.client.waits == Waits::IfItCanPanic && self.workspace.stop_word.may_be_set();
        if waits || must_be_checked || enqueued.is_err() { self.wait().and(enqueued) } else { Ok(()) }
    }

    fn wait(&mut self) -> Result<()> {
        self.client.queue.wait(&self.inside, Some(&mut self.workspace.mailbox))
    }

    fn free_scratch(&mut self) {
        for (first, layout) in self.workspace.allocations.drain(..) {
            // SAFETY: `scratch` allocated it, and all of the call's work is on the stream.
            unsafe { self.client.free_on_stream(&self.inside, first, layout) }
        }
    }

    /// Host memory that a kernel can write a result to, unless the result is too large. It lasts as long as the call.
    pub fn result_slot(&self, result: Layout) -> Option<*mut u8> {
        self.workspace.mailbox.result_slot(result)
    }

    /// Copies to the host after the call's work so far, and waits.
    ///
    /// # Safety
    /// `to` is host memory, `from` is device memory, and both are valid for `bytes`.
    pub unsafe fn download(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.client.queue.stream.download(&self.inside, to, from, bytes) }
    }

    /// Makes the workspace's block the arena.
    fn open_small_scratch(&mut self) -> Result<()> {
        let first = match self.workspace.small_scratch {
            Some(first) => first,
            None => *self.workspace.small_scratch.insert(self.client.allocate_on_stream(&self.inside, SMALL_SCRATCH)?),
        };
        self.arena = Arena::new(first.as_ptr(), SMALL_SCRATCH.size());
        Ok(())
    }

    /// # Safety
    /// `kernel` points to a value of the function's type, whose conditions hold for this grid.
    unsafe fn start(&mut self, function: &'static Function, kernel: *const c_void, blocks: usize) -> Result<()> {
        let (blocks, panic_slot) = (limits::grid(blocks)?, self.workspace.mailbox.panic_slot(function));
        let stop_word = self.workspace.stop_word.parameter(!function.image.sites.is_empty());
        // SAFETY: the caller's promise. The queue keeps the workspace until its mailbox has been read.
        unsafe {
            self.client.queue.stream.launch(
                &self.inside,
                function,
                kernel,
                blocks,
                PanicAddresses { panic_slot, stop_word },
            )
        }
    }
}

impl Call for CudaCall<'_> {
    #[inline]
    fn multiprocessors(&self) -> usize {
        self.inside.gpu.multiprocessors
    }

    fn shared_bytes(&self) -> usize {
        self.inside.gpu.shared.most_per_block
    }

    fn scratch(&mut self, item: Layout, len: usize) -> Result<*mut u8> {
        let layout = limits::scratch_layout(item, len)?;
        if layout.size() == 0 {
            return Ok(ptr::without_provenance_mut(layout.align()));
        }
        if self.arena == Arena::EMPTY && self.client.allocator.is_none() && layout.size() <= SMALL_SCRATCH.size() {
            self.open_small_scratch()?;
        }
        if let Some(first) = self.arena.take(layout) {
            return Ok(first);
        }
        let first = self.client.allocate_on_stream(&self.inside, layout)?;
        self.workspace.allocations.push((first, layout));
        Ok(first.as_ptr())
    }

    unsafe fn zero(&mut self, first: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the memory is freed only after this on the stream.
        if bytes == 0 { Ok(()) } else { unsafe { self.client.queue.stream.zero(&self.inside, first, bytes) } }
    }

    #[inline]
    fn fault_slot(&self) -> Address<u32> {
        Address::new(self.workspace.mailbox.fault_slot())
    }

    #[inline]
    unsafe fn launch<K: Kernel>(&mut self, kernel: K, blocks: usize) -> Result<()> {
        let function = self.inside.function::<K>()?;
        // SAFETY: the caller's promise.
        unsafe { self.start(function, (&raw const kernel).cast(), blocks) }
    }
}

impl Loader for CudaCall<'_> {
    fn shared_bytes(&self) -> usize {
        Call::shared_bytes(self)
    }

    fn load<K: Kernel>(&self) -> Result<()> {
        self.inside.function::<K>().map(drop)
    }
}

impl Drop for CudaCall<'_> {
    fn drop(&mut self) {
        // The caller's allocator may have panicked, with kernels still at work on what the caller has borrowed.
        if std::thread::panicking() {
            _ = self.wait();
        }
        self.free_scratch();
        // SAFETY: the field is not used again.
        self.client.queue.return_workspace(unsafe { ManuallyDrop::take(&mut self.workspace) });
    }
}
