//! One call on a GPU. Once a policy is warm, a small call asks the driver only for its launches and one wait.

use super::client::{Client, Waits};
use super::queue::{BLOCK, SMALL_SCRATCH, Workspace, ZEROS};
use crate::Result;
use crate::backend::gpu::{DeviceInfo, MOST_ALREADY_ZEROED, OnGpu, ScratchSource, Step, Target};
use crate::base::Arena;
use crate::driver::registry::{self, ImageOf};
use crate::driver::{Entered, Launch, Setting};
use core::alloc::Layout;
use core::mem::{self, ManuallyDrop};
use core::ptr::{self, NonNull};
use core::slice;
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::range::{Address, Write};

/// More distinct kernels than any one job has.
const KERNELS_OF_A_JOB: usize = 64;

/// Kernels as `kernels!()` builds them.
pub struct Ptx;

impl Target for Ptx {
    type Code = ImageOf;

    fn code<K: Kernel>() -> ImageOf {
        registry::image::<K>
    }
}

pub struct CudaCall<'a> {
    client: &'a Client,
    inside: Entered,
    /// It goes back to the queue when the call is dropped.
    workspace: ManuallyDrop<Workspace>,
    /// The small scratch of the workspace's block. Scratch is sought there first.
    arena: Option<Arena>,
    /// Whether a kernel may leave a fault and go on.
    may_fault: bool,
    /// Whether a graph of the program's records the launches.
    is_captured: bool,
}

impl<'a> CudaCall<'a> {
    /// Runs `enqueue`, and waits if `waits` or if it fails: its kernels may use what the caller has borrowed.
    #[inline]
    pub fn run(client: &'a Client, waits: bool, enqueue: impl FnOnce(&mut Self) -> Result<()>) -> Result<Self> {
        let mut call = Self::begin(client, waits)?;
        let enqueued = enqueue(&mut call);
        call.finish(waits, enqueued).map(|()| call)
    }

    fn begin(client: &'a Client, waits: bool) -> Result<Self> {
        let (inside, is_captured) = if waits { (client.enter()?, false) } else { client.enter_to_enqueue()? };
        let workspace = ManuallyDrop::new(client.queue.take_workspace(&inside)?);
        let mut call = Self { client, inside, workspace, arena: None, may_fault: false, is_captured };
        if !call.workspace.mailbox.has_room_for(KERNELS_OF_A_JOB) {
            call.wait()?;
        }
        // A call can do without a block. Its zeros count as used, so the first job makes them.
        if call.workspace.block.is_none() && client.uses_block() {
            let first = client.queue.heap.allocate(&call.inside, &client.queue.stream, BLOCK).ok();
            call.workspace.block =
                first.map(|first| (first, Arena::used_up(first.as_ptr().wrapping_add(SMALL_SCRATCH), ZEROS)));
        }
        call.arena = call.block().map(|(first, _)| Arena::new(first.as_ptr(), SMALL_SCRATCH));
        call.workspace.stop_word.begin_call(&call.inside, &client.queue.stream)?;
        Ok(call)
    }

    fn finish(&mut self, waits: bool, enqueued: Result<()>) -> Result<()> {
        // The heap frees in the stream's order, so that need not come after the wait.
        if self.client.allocator.is_none() {
            self.free_scratch();
        }
        let must_be_checked = self.client.must_wait(self.workspace.stop_word.may_be_set(), self.may_fault);
        if waits || must_be_checked || (enqueued.is_err() && self.client.waits != Waits::AsGuest) {
            return self.wait().and(enqueued);
        }
        self.client.queue.stream.leave_running();
        enqueued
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

    /// Device memory that lasts as long as the call.
    pub fn scratch(&mut self, layout: Layout) -> Result<*mut u8> {
        if let Some(Ok(first)) = self.arena.as_mut().map(|arena| arena.lend(layout)) {
            return Ok(first);
        }
        let first = self.client.allocate_on_stream(&self.inside, layout)?;
        self.workspace.allocations.push((first, layout));
        Ok(first.as_ptr())
    }

    fn device(&self) -> DeviceInfo {
        let (gpu, fault_slot) = (self.inside.gpu, Address::new(self.workspace.mailbox.fault_slot()));
        DeviceInfo { multiprocessors: gpu.multiprocessors, shared_bytes: gpu.shared.most_per_block, fault_slot }
    }

    /// Loads the kernels of a job, and touches none of its memory.
    pub fn load<J: OnGpu>(&mut self, job: J, result: impl Write<Item = J::Output>) -> Result<()> {
        let device = self.device();
        self.workspace.steps.record(job, result, device, ScratchSource::None)?;
        self.load_kernels()
    }

    fn load_kernels(&self) -> Result<()> {
        let kernels = || self.workspace.steps.kernels();
        kernels().try_for_each(|kernel| self.inside.function(kernel, kernels).map(drop))
    }

    /// Puts a job on the stream.
    ///
    /// # Safety
    /// Until the stream has run it, the conditions of the job hold, and index 0 of `result` is live.
    #[inline]
    pub unsafe fn submit<J: OnGpu>(&mut self, job: J, result: impl Write<Item = J::Output>) -> Result<()> {
        let (mut steps, device) = (mem::take(&mut self.workspace.steps), self.device());
        let mut zeros = self.zeros()?;
        let source = ScratchSource::WithZeros(&mut |layout| self.scratch(layout), &mut zeros, None);
        let recorded = steps.record(job, result, device, source);
        if let Some((_, kept)) = self.block() {
            *kept = zeros;
        }
        (self.may_fault, self.workspace.steps) = (steps.may_fault, steps);
        // SAFETY: the caller's promise.
        recorded.and_then(|()| unsafe { self.submit_steps() })
    }

    /// The workspace's block, unless all scratch must come from the caller's allocator.
    fn block(&mut self) -> Option<&mut (NonNull<u8>, Arena)> {
        self.workspace.block.as_mut().filter(|_| self.client.uses_block())
    }

    /// The zeros that a job may take.
    fn zeros(&mut self) -> Result<Arena> {
        let Some(&mut (_, mut zeros)) = self.block() else { return Ok(Arena::new(ptr::null_mut(), 0)) };
        if zeros.left() < MOST_ALREADY_ZEROED {
            let (first, bytes) = zeros.take_back();
            // SAFETY: the jobs that had these bytes are before this on the stream.
            unsafe { self.client.queue.stream.zero(&self.inside, first, bytes)? };
        }
        Ok(zeros)
    }

    /// # Safety
    /// As for [`submit`](Self::submit), for the job in the workspace's steps.
    unsafe fn submit_steps(&mut self) -> Result<()> {
        self.load_kernels()?;
        let Workspace { steps, mailbox, stop_word, .. } = &mut *self.workspace;
        let (inside, stream) = (&self.inside, &self.client.queue.stream);
        steps.iter().try_for_each(|step| match *step {
            Step::Allocate(_) => Ok(()),
            // SAFETY: the memory is freed only after this on the stream.
            Step::Zero { first, bytes } => unsafe { stream.zero(inside, first, bytes) },
            Step::Launch { code, needs, blocks, kernel } => {
                let function = inside.function((code, needs), core::iter::empty)?;
                let stop_word = stop_word.parameter(function.image.can_panic());
                let setting =
                    Setting { panic_slot: mailbox.panic_slot(function, None), stop_word, place: inside.gpu.place() };
                // SAFETY: the caller's promise. The queue keeps the workspace until its mailbox has been read.
                unsafe {
                    let kernel = slice::from_raw_parts(steps.kernel(kernel).cast(), needs.bytes);
                    let launch = Launch { function, geometry: needs.geometry(blocks as u32), kernel, setting };
                    stream.launch(inside, &launch, !self.is_captured)
                }
            }
        })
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
