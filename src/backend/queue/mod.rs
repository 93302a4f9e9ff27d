//! A queue: the work of a policy that does not wait, and the memory that this work may touch.
//!
//! A queue is a place of its own. So its kernels reach only its own vectors, which are freed and read in its order, and
//! no borrow has to outlast a call. A kernel that fails sets the *stop word*, at which all later ones leave. The next
//! wait finds that out, and *poisons* the queue. A reset gives it a new place, which no older view has.
//!
//! | file | holds |
//! |---|---|
//! | `call` | The line and the number of the call that is being made |
//! | `state` | What is known of failures |
//! | `device` | The launches that are held back, and the memory that they use |
//! | `batch`, `cache` | Those launches as a list, and the memory that has been freed |
//! | `engine` | What a GPU or the simulator does for a queue |
//! | `storage`, `hand_over` | The memory of vectors, and its way from one policy to another |
//! | `replay` | Rounds of a loop that are kept, to be run again |
//! | `helper` | The thread that sends launches which have been held too long, and wakes futures |

mod batch;
mod cache;
mod call;
mod device;
mod engine;
mod hand_over;
mod helper;
mod replay;
mod state;
mod storage;

pub use batch::Batch;
use batch::Launch;
pub use call::{Call, called_at, last_call};
pub use engine::{Code, Engine, Failure, OwnKernels, STOP_MARK};
pub use hand_over::{give_back, hand_over};
pub use helper::Ending;
pub use replay::{Kept, Recorded};

use super::Storage;
use super::gpu::{OnGpu, Target};
use crate::base::{Place, limits};
use crate::driver::{Event, lock};
use crate::{Error, Result};
use core::alloc::Layout;
use core::mem::MaybeUninit;
use device::Device;
use helper::Helper;
use scramjet_kernels::range::{Memory, Write};
use state::State;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard};

pub struct Queue {
    state: Arc<Mutex<State>>,
    /// The storage of the policy that the queue was made from, on the queue's stream.
    base: Arc<dyn Storage>,
    /// The number of its place. This and the flag follow the state, for those who do not take its lock.
    number: AtomicU32,
    has_lost_items: AtomicBool,
    helper: Option<Helper>,
}

/// A queue, and the place that it had when this handle was made or last reset.
#[derive(Clone)]
pub struct Handle {
    pub queue: Arc<Queue>,
    pub place: Place,
}

impl Queue {
    /// A queue whose jobs run at once, on the CPU.
    pub fn on_host(base: Arc<dyn Storage>) -> Result<Handle> {
        Self::open(base, None)
    }

    pub fn on_device(base: Arc<dyn Storage>, engine: impl Engine + 'static, own: OwnKernels) -> Result<Handle> {
        Self::open(base, Some(Device::new(Box::new(engine), own)?))
    }

    fn open(base: Arc<dyn Storage>, device: Option<Device>) -> Result<Handle> {
        let number = Place::new_queue_number()?;
        let place = base.place().of_queue(number);
        let state = Arc::new(Mutex::new(State::new(place, device)));
        let helper = base.stream().map(|_| Helper::start(state.clone())).transpose()?;
        let queue = Self { state, base, number: number.into(), has_lost_items: false.into(), helper };
        Ok(Handle { queue: Arc::new(queue), place })
    }

    /// The state, for something that changes it.
    fn enter(&self) -> MutexGuard<'_, State> {
        let mut state = lock(&self.state);
        state.note_visit();
        state
    }

    /// Waits for all work, and reports a failure.
    pub fn wait(&self) -> Result<()> {
        self.enter().wait()
    }

    /// The place of the policy that the queue was made from.
    pub fn machine(&self) -> Place {
        self.base.place()
    }

    pub fn act_as_oldest_driver(&self) {
        self.enter().device.iter_mut().for_each(|device| device.engine.act_as_oldest_driver());
    }

    /// Refuses a vector that the call with this number made longer, if that call may not have run.
    #[inline]
    pub fn check_written(&self, call: u64) -> Result<()> {
        if self.has_lost_items.load(SeqCst) && lock(&self.state).is_lost(call) { Err(Place::lost()) } else { Ok(()) }
    }

    /// An event that follows all work so far. Where there are none, that work is done on return.
    pub fn mark(&self) -> Result<Option<Event>> {
        self.enter().mark()
    }

    /// Reports a failure of the work that has ended since the queue had this place. It does not wait unless there is one.
    pub fn check(&self, place: Place) -> Result<()> {
        let mut state = self.enter();
        if state.device.as_ref().is_some_and(|device| device.engine.has_failed()) {
            state.settle();
        }
        state.report_to(place)
    }

    /// Gives all memory that has been freed back to the policy.
    pub fn empty_cache(&self) {
        self.enter().shed(true);
    }

    /// What is set when all work so far has ended, with no thread waiting for that.
    pub fn ending(&self) -> Result<Arc<Ending>> {
        let mut state = self.enter();
        let (Some(helper), Some(stream)) = (&self.helper, self.base.stream()) else {
            return state.wait().map(|()| Ending::past());
        };
        state.refuse_in_round("wait")?;
        state.flush();
        helper.watch(stream)
    }
}

impl core::fmt::Debug for Handle {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        self.place.fmt(f)
    }
}

impl Handle {
    fn enter(&self) -> Result<MutexGuard<'_, State>> {
        let mut state = self.queue.enter();
        state.report_to(self.place).map(|()| state)
    }

    /// Waits for all work, and reports a failure since this handle was last reset.
    pub fn wait(&self) -> Result<()> {
        self.enter()?.wait()
    }

    /// As [`Queue::check`].
    pub fn check(&self) -> Result<()> {
        self.queue.check(self.place)
    }

    /// Waits for all work, and forgets a failure.
    pub fn reset(&mut self) -> Result<()> {
        let mut state = self.queue.enter();
        if let Some(number) = state.reset()? {
            // Whoever sees the new place must also see what is lost.
            self.queue.has_lost_items.store(true, SeqCst);
            self.queue.number.store(number, SeqCst);
        }
        self.place = state.place;
        Ok(())
    }

    /// Runs a job of the CPU. An error that a device would find only later poisons the queue, as it would there.
    pub fn run_on_host(&self, run: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        let call = self.enter().map(|_| Call::next())?;
        match run() {
            outcome @ (Ok(()) | Err(Error::OutOfMemory { .. } | Error::ScratchTooSmall { .. })) => outcome,
            Err(cause) => {
                let mut state = self.queue.enter();
                state.fail(Failure { cause, call });
                state.report()
            }
        }
    }

    /// Adds a job whose output goes to index 0 of `result`.
    ///
    /// # Safety
    /// The conditions of the job hold in this handle's place, and `T` is the target of the queue's engine.
    #[inline]
    pub unsafe fn push<T, J: OnGpu>(&self, job: J, result: impl Write<Item = J::Output>) -> Result<()>
    where
        T: Target<Code: Into<Code>> + 'static,
    {
        let mut state = self.enter()?;
        // SAFETY: the caller's promise. The memory of this place lasts until the queue is past the job.
        state.with_room(|device| unsafe { device.push::<T, J>(job, result) })?;
        state.after_call(self.queue.helper.as_ref())
    }

    /// The output of the job that `push` adds, after a wait.
    ///
    /// # Safety
    /// If `push` succeeds, it has added a job that writes the slot.
    pub unsafe fn output_of<T: crate::Plain>(&self, push: impl FnOnce(Memory<T>) -> Result<()>) -> Result<T> {
        let mut output = MaybeUninit::<T>::uninit();
        // SAFETY: the caller's promise. The output has no bytes, or has been copied from the slot.
        unsafe {
            if size_of::<T>() == 0 {
                push(Memory::new(output.as_mut_ptr()))?;
            } else {
                let mut push = Some(push);
                let push = &mut |slot: *mut u8| push.take().expect("it is called once")(Memory::new(slot.cast()));
                self.read_output(output.as_mut_ptr().cast(), Layout::new::<T>(), push)?;
            }
            Ok(output.assume_init())
        }
    }

    /// # Safety
    /// As for [`output_of`](Self::output_of), and `to` is host memory of this layout.
    unsafe fn read_output(
        &self,
        to: *mut u8,
        layout: Layout,
        push: &mut dyn FnMut(*mut u8) -> Result<()>,
    ) -> Result<()> {
        self.enter()?.refuse_in_round("give a value to the host")?;
        if self.place.is_host() {
            return push(to);
        }
        let queue = &*self.queue;
        // SAFETY: the slot has that layout, and is kept until the job has ended.
        unsafe {
            if let Some(page) = queue.page_for(layout)? {
                let pushed = push(page.first());
                // Another thread may reset the queue meanwhile, so the handle is asked last.
                queue.wait().and(pushed).and(self.enter().map(drop))?;
                to.copy_from(page.first(), layout.size());
                return Ok(());
            }
            let scratch = limits::scratch_layout(layout, 1)?;
            let slot = queue.allocate(scratch)?;
            let outcome = push(slot.as_ptr()).and_then(|()| queue.download(to, slot.as_ptr(), layout.size()));
            queue.free(slot, scratch);
            outcome.and(self.enter().map(drop))
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if crate::driver::has_forked() {
            // The lock may be held by the helper, which this process does not have.
            return core::mem::forget(self.state.clone());
        }
        let mut state = lock(&self.state);
        if let Some(error) = state.close() {
            eprintln!("scramjet: a queue was dropped with a failure that nothing had read: {error}");
        }
    }
}
