//! The launches that a queue holds back, and the memory that they use.

use super::cache::Cache;
use super::{Batch, Call, Code, Engine, Failure, Launch, OwnKernels};
use crate::backend::gpu::{DeviceInfo, LASTING_ZEROS, OnGpu, ScratchSource, Step, StepList, Target};
use crate::base::limits::{self, ALIGNMENT, Needs};
use crate::base::{Arena, Place};
use crate::{Error, Result};
use core::alloc::Layout;
use core::any::Any;
use core::mem;
use core::ptr::NonNull;
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::fault::Fault;
use scramjet_kernels::kernel::{signal::Signal, zero::Zero};
use scramjet_kernels::range::{Address, Write};

/// The scratch that must start as zeros, for all jobs of a batch. One kernel clears it for them.
const ZEROS_BYTES: usize = 2 << 20;

/// What lies before those zeros.
#[repr(C, align(256))]
struct Words {
    stop: u32,
    fault: Fault,
    /// They have cache lines of their own, since every kernel reads the stop word.
    lasting: Lasting,
}

#[repr(C, align(256))]
struct Lasting([u64; LASTING_ZEROS]);

const BLOCK: Layout = match Layout::from_size_align(size_of::<Words>() + ZEROS_BYTES, ALIGNMENT) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};

pub struct Device {
    pub engine: Box<dyn Engine>,
    own: OwnKernels,
    words: NonNull<Words>,
    zeros: Arena,
    pub batch: Batch,
    /// Where the launches of the last job start in the batch.
    pub last_job: usize,
    pub cache: Cache,
    /// The first call since the last wait.
    pub oldest: Option<Call>,
    /// Whether a kernel since the last wait can set the stop word.
    pub may_stop: bool,
    /// Whether the program may launch kernels that were kept, at any time.
    pub has_kept: bool,
    /// The first call since the last wait that was to write a vector which a failure would fill with zeros.
    pub lent_from: u64,
    /// A `StepList` for the engine's target, and the scratch of the job that is in it.
    steps: Option<Box<dyn Any>>,
    scratch: Vec<(NonNull<u8>, Layout)>,
}

// SAFETY: its pointers are to device memory that it owns, or are left from a past call and not used again.
unsafe impl Send for Device {}

impl Device {
    pub fn new(mut engine: Box<dyn Engine>, own: OwnKernels) -> Result<Self> {
        let words = engine.allocate(BLOCK)?.cast::<Words>();
        let (batch, cache, scratch) = Default::default();
        let zeros = Arena::new(words.as_ptr().wrapping_add(1).cast(), ZEROS_BYTES);
        let mut device = Self {
            engine,
            own,
            words,
            zeros,
            batch,
            last_job: 0,
            cache,
            oldest: None,
            may_stop: false,
            has_kept: false,
            lent_from: u64::MAX,
            steps: None,
            scratch,
        };
        device.clear_words().map(|()| device)
    }

    pub fn stop_word(&self) -> *mut u32 {
        self.words.as_ptr().cast()
    }

    pub fn fault_slot(&self) -> Address<Fault> {
        Address::new(self.words.as_ptr().wrapping_byte_add(mem::offset_of!(Words, fault)).cast())
    }

    /// Lets kernels run again after a failure.
    pub fn clear_words(&mut self) -> Result<()> {
        // SAFETY: both sides are that long.
        unsafe { self.engine.upload(self.stop_word().cast(), [0u8; size_of::<Words>()].as_ptr(), size_of::<Words>()) }
    }

    /// Memory for later work. If there is none, whoever can should send the batch, empty the cache and ask again.
    pub fn allocate(&mut self, layout: Layout) -> Result<NonNull<u8>> {
        allocate(&mut self.cache, &mut *self.engine, layout)
    }

    /// # Safety
    /// `first` came from [`allocate`](Self::allocate) with this layout, and no later work uses it.
    pub unsafe fn free(&mut self, first: NonNull<u8>, layout: Layout) {
        self.cache.put(first, Cache::block_for(layout));
    }

    /// Gives `all` of the cache back to the engine, or what is too much.
    ///
    /// # Safety
    /// The batch is empty, and no launch that was sent will be sent again.
    pub unsafe fn shed(&mut self, all: bool) {
        for (first, block) in self.cache.shed(all) {
            // SAFETY: the caller's promise, and the block came from this engine.
            unsafe { self.engine.free(first, block) }
        }
    }

    /// Adds the launches of a job to the batch: all of them, or none.
    ///
    /// # Safety
    /// The conditions of the job hold until the engine has run it, and `T` is the engine's target.
    #[inline]
    pub unsafe fn push<T, J: OnGpu>(&mut self, job: J, result: impl Write<Item = J::Output>) -> Result<()>
    where
        T: Target<Code: Into<Code>> + 'static,
    {
        // SAFETY: the caller's promise.
        unsafe { self.push_steps::<T>(&mut |steps, device, source| steps.record(job, result, device, source)) }
    }

    /// # Safety
    /// As for [`push`](Self::push), for the job that `record` records.
    unsafe fn push_steps<T: Target<Code: Into<Code>> + 'static>(&mut self, record: Record<T>) -> Result<()> {
        self.engine.admit()?;
        let spare = self.steps.take().and_then(|spare| spare.downcast().ok());
        let mut steps: Box<StepList<T>> = spare.unwrap_or_default();
        let ((multiprocessors, shared_bytes), fault_slot) = (self.engine.size(), self.fault_slot().at(0).cast());
        let device = DeviceInfo { multiprocessors, shared_bytes, fault_slot: Address::new(fault_slot) };
        let lasting = Address::new(self.words.as_ptr().wrapping_byte_add(mem::offset_of!(Words, lasting)).cast());
        let Self { engine, cache, scratch, zeros, .. } = self;
        let mut lend = |layout| {
            let first = allocate(cache, &mut **engine, layout)?;
            scratch.push((first, layout));
            Ok(first.as_ptr())
        };
        let outcome = record(&mut steps, device, ScratchSource::WithZeros(&mut lend, zeros, Some(lasting)))
            // SAFETY: the caller's promise, and the scratch goes only to later work.
            .and_then(|()| unsafe { self.append(&steps) });
        while let Some((first, layout)) = self.scratch.pop() {
            // SAFETY: it was allocated for this job.
            unsafe { self.free(first, layout) };
        }
        self.steps = Some(steps);
        outcome
    }

    /// # Safety
    /// The conditions of the steps hold until the engine has run them.
    unsafe fn append<T: Target<Code: Into<Code>>>(&mut self, steps: &StepList<T>) -> Result<()> {
        self.load_own()?;
        let mut can_fail = false;
        for (code, needs) in steps.kernels() {
            can_fail |= self.engine.load(code.into(), needs)?;
        }
        let call = self.begin_job();
        // Its own first kernel need not look at the stop word yet.
        let mut heeds_stop = self.may_stop;
        for step in steps.iter() {
            // SAFETY: the caller's promise, and each kernel has its bytes.
            unsafe {
                match *step {
                    Step::Allocate(_) => {}
                    Step::Zero { first, bytes } => {
                        self.zero(self.batch.len(), Zero::new(first, bytes), call, heeds_stop)
                    }
                    Step::Launch { code, needs, blocks, kernel } => {
                        let launch = Launch { code: code.into(), needs, blocks: blocks as u32, call, heeds_stop };
                        self.batch.insert(self.batch.len(), launch, steps.kernel(kernel));
                        heeds_stop |= can_fail;
                    }
                }
            }
        }
        self.may_stop = heeds_stop;
        if steps.may_fault {
            // SAFETY: the slot lasts as long as the queue.
            unsafe { self.signal(Signal::StopAtFault(self.fault_slot()), call, heeds_stop) };
        }
        Ok(())
    }

    /// Adds a job that is only this signal, and is skipped after a failure.
    ///
    /// # Safety
    /// The signal's words are live until the engine has run it.
    pub unsafe fn push_signal(&mut self, signal: Signal) -> Result<Call> {
        self.load_own()?;
        let call = self.begin_job();
        // SAFETY: the caller's promise, and the kernel has been loaded.
        unsafe { self.signal(signal, call, true) };
        Ok(call)
    }

    fn load_own(&mut self) -> Result<()> {
        self.engine.load(self.own.zero, Needs::of::<Zero>())?;
        self.engine.load(self.own.signal, Needs::of::<Signal>()).map(drop)
    }

    pub fn begin_job(&mut self) -> Call {
        let call = Call::next();
        (self.last_job, self.oldest) = (self.batch.len(), self.oldest.or(Some(call)));
        call
    }

    /// # Safety
    /// The queue's own kernels are loaded, and the bytes are device memory for which zeros are right at that position.
    pub unsafe fn zero(&mut self, position: usize, kernel: Zero, call: Call, heeds_stop: bool) {
        let blocks = kernel.blocks(self.engine.size().0) as u32;
        // SAFETY: the caller's promise.
        unsafe { self.insert(position, (self.own.zero, kernel), blocks, call, heeds_stop) }
    }

    /// # Safety
    /// The queue's own kernels are loaded, and the signal's words are live until the engine has run it.
    pub unsafe fn signal(&mut self, signal: Signal, call: Call, heeds_stop: bool) {
        self.may_stop = true;
        // SAFETY: the caller's promise.
        unsafe { self.insert(self.batch.len(), (self.own.signal, signal), 1, call, heeds_stop) }
    }

    /// # Safety
    /// The code is the kernel's and is loaded, and the kernel's conditions hold at that position.
    unsafe fn insert<K: Kernel>(
        &mut self,
        at: usize,
        (code, kernel): (Code, K),
        blocks: u32,
        call: Call,
        heeds_stop: bool,
    ) {
        let launch = Launch { code, needs: Needs::of::<K>(), blocks, call, heeds_stop };
        // SAFETY: it points to a `K`.
        unsafe { self.batch.insert(at, launch, (&raw const kernel).cast()) }
    }

    /// Sends the batch, and shows it to `sent` first.
    pub fn flush(&mut self, place: Place, sent: impl FnOnce(&Batch)) -> Result<(), Failure> {
        let (first, bytes) = self.zeros.take_back();
        let Some(call) = self.batch.iter().next().map(|(launch, _)| launch.call) else { return Ok(()) };
        // SAFETY: the zeros are the batch's own scratch. Each job's memory is freed only after this.
        let outcome = unsafe {
            if bytes > 0 {
                self.zero(0, Zero::new(first, bytes), call, false);
            }
            sent(&self.batch);
            self.engine.submit(&self.batch, self.stop_word(), place)
        };
        self.batch.clear();
        self.last_job = 0;
        outcome.map_err(|cause| Failure { cause, call })
    }

    /// Waits for what was sent.
    pub fn wait(&mut self) -> Result<(), Failure> {
        let waited = self.engine.wait();
        let oldest = self.oldest.take().unwrap_or_else(Call::later);
        self.may_stop = self.has_kept;
        let lent_from = mem::replace(&mut self.lent_from, u64::MAX);
        let Some(Failure { cause, call }) = waited.map_err(|cause| Failure { cause, call: oldest })? else {
            return Ok(());
        };
        let call =
            Call { number: lent_from.min(if call.number == Call::KEPT { oldest.number } else { call.number }), ..call };
        let mut fault = Fault::NONE;
        // SAFETY: the engine is idle, and both sides are a `Fault`.
        let read = unsafe {
            self.engine.download((&raw mut fault).cast(), self.fault_slot().at(0).cast(), size_of::<Fault>())
        };
        let is_panic = matches!(cause, Error::Panicked { .. });
        Err(Failure {
            cause: limits::check_fault(fault).err().filter(|_| is_panic && read.is_ok()).unwrap_or(cause),
            call,
        })
    }
}

type Record<'a, T> = &'a mut dyn for<'r> FnMut(&'r mut StepList<T>, DeviceInfo, ScratchSource<'r>) -> Result<()>;

fn allocate(cache: &mut Cache, engine: &mut dyn Engine, layout: Layout) -> Result<NonNull<u8>> {
    let block = Cache::block_for(layout);
    cache.take(block).map_or_else(|| engine.allocate(block), Ok).map_err(|error| match error {
        Error::OutOfMemory { .. } => Error::OutOfMemory { bytes: layout.size() },
        other => other,
    })
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: the batch is dropped unsent, and the block came from this engine.
        unsafe {
            self.shed(true);
            self.engine.free(self.words.cast(), BLOCK);
        }
    }
}
