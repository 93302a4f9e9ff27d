//! What a queue asks of a GPU or of the simulator. All of it happens in the order in which it is asked for.

use super::{Batch, Call};
use crate::backend::gpu::Target;
use crate::base::Place;
use crate::base::limits::Needs;
use crate::driver::Event;
use crate::driver::registry::ImageOf;
use crate::{Error, Result};
use core::alloc::Layout;
use core::ptr::NonNull;
use scramjet_kernels::kernel::{signal::Signal, zero::Zero};
use scramjet_sim::{Launch, LaunchError};

/// What a kernel that fails puts in the stop word of a queue.
pub const STOP_MARK: u32 = 2;

/// The [`Target::Code`] of either kind of engine.
#[derive(Clone, Copy)]
pub enum Code {
    Ptx(ImageOf),
    Native(NativeCode),
}

/// What runs the kernel at an address, and its name.
type NativeCode = (unsafe fn(*const u8, Launch) -> Result<(), LaunchError>, &'static str);

impl From<ImageOf> for Code {
    fn from(image: ImageOf) -> Self {
        Self::Ptx(image)
    }
}

impl From<NativeCode> for Code {
    fn from(code: NativeCode) -> Self {
        Self::Native(code)
    }
}

/// The kernels that a queue launches of its own accord.
#[derive(Clone, Copy)]
pub struct OwnKernels {
    pub(super) zero: Code,
    pub(super) signal: Code,
}

impl OwnKernels {
    /// Whoever calls this must be compiled in the program's crate, where `kernels!()` sees it.
    #[inline]
    pub fn of<T: Target<Code: Into<Code>>>() -> Self {
        Self { zero: T::code::<Zero>().into(), signal: T::code::<Signal>().into() }
    }
}

pub struct Failure {
    pub cause: Error,
    /// Of several calls from one line, this may be an earlier one than that which failed.
    pub call: Call,
}

pub trait Engine: Send {
    /// The number of multiprocessors, and the most shared memory that a block can have.
    fn size(&self) -> (usize, usize);

    /// Whether the program puts work of its own on the stream, so that launches cannot be held back after a call.
    fn is_shared(&self) -> bool {
        false
    }

    /// Whether a kernel that was loaded since the last batch may hold references to the caller's locals. The next batch
    /// must then be sent before the call returns, runs at once, and cannot be sent again.
    fn holds_borrows(&self) -> bool {
        false
    }

    /// Refuses work that could not be sent now.
    fn admit(&self) -> Result<()> {
        Ok(())
    }

    /// Makes a kernel ready, and tells whether it can fail.
    fn load(&mut self, code: Code, needs: Needs) -> Result<bool>;

    /// Sends launches, whose kernels run in `place`. It may wait for earlier ones, if there are many.
    ///
    /// # Safety
    /// They are loaded, and the conditions of each hold when its turn comes. The stop word lasts as long as the engine.
    unsafe fn submit(&mut self, batch: &Batch, stop_word: *mut u32, place: Place) -> Result<()>;

    /// Sends launches that run over and over until the stop word is set. Gives `false` if the engine cannot do that.
    ///
    /// # Safety
    /// As for [`submit`](Self::submit), each time.
    unsafe fn repeat(&mut self, _batch: &Batch, _stop_word: *mut u32, _place: Place) -> Result<bool> {
        Ok(false)
    }

    /// Prepares for launches that the program may run at any time from now on. Their calls have the number
    /// [`Call::KEPT`]. Nothing has been sent since the last wait.
    fn keep(&mut self, _batch: &Batch) -> Result<()> {
        unreachable!("only a GPU's queue records")
    }

    /// Sends such launches one by one, and does nothing else.
    ///
    /// # Safety
    /// As for [`submit`](Self::submit), whenever they run.
    unsafe fn launch_kept(&mut self, _batch: &Batch, _stop_word: *mut u32, _place: Place) -> Result<()> {
        unreachable!("only a GPU's queue records")
    }

    /// Waits for all that was sent, and gives the failure of a kernel since the last wait.
    fn wait(&mut self) -> Result<Option<Failure>>;

    /// Whether a wait would be sure to give a failure.
    fn has_failed(&self) -> bool;

    /// An event that follows all that was sent, if the engine has events.
    fn mark(&mut self) -> Result<Option<Event>> {
        Ok(None)
    }

    /// `layout` is not empty.
    fn allocate(&mut self, layout: Layout) -> Result<NonNull<u8>>;

    /// # Safety
    /// `first` came from [`allocate`](Self::allocate) with this layout, and nothing that is sent later uses it.
    unsafe fn free(&mut self, first: NonNull<u8>, layout: Layout);

    /// Copies from the host, which may change its bytes on return. No copy is skipped after a failure.
    ///
    /// # Safety
    /// `from` is valid for `bytes` now, and `to` when the copy's turn comes.
    unsafe fn upload(&mut self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()>;

    /// Copies within the device, or between it and pinned memory.
    ///
    /// # Safety
    /// Both sides are valid for `bytes` when the copy's turn comes, and do not overlap.
    unsafe fn copy(&mut self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()>;

    /// Copies to the host, and has finished on return.
    ///
    /// # Safety
    /// Nothing has been sent since the last wait, and both sides are valid for `bytes`.
    unsafe fn download(&mut self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()>;

    /// Makes it do without what CUDA added after 12.1. It is for tests.
    fn act_as_oldest_driver(&mut self) {}
}
