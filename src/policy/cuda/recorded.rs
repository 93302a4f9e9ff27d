//! A queue's work, kept so that it can go into a graph of the caller's.

use super::Cuda;
use crate::backend::queue::{Kept, Recorded};
use crate::policy::Backend;
use crate::{Queued, Result};
use core::fmt;

/// The launches of some calls, and the scratch that they use. [`Queued::record`] gives it.
pub struct Recording(Kept);

impl Queued<Cuda> {
    /// Runs `body`, waits for its calls, and keeps them, so that they can be launched while the caller captures a CUDA
    /// graph. `docs/queues.md` has an example.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) if the body does what that of [`repeat`](crate::repeat) must
    /// not, launches more than 256 kernels, or another thread uses the queue meanwhile.
    #[doc(alias = "capture")]
    pub fn record(&self, body: impl FnOnce() -> Result<()>) -> Result<Recording> {
        let handle = self.queue().expect("a queued policy has a queue");
        handle.queue.empty_cache();
        let recorded = Recorded::begin(handle)?;
        recorded.round(body)?;
        recorded.keep().map(Recording)
    }
}

impl Recording {
    /// Puts the kernels on the queue's stream, and does nothing else there. So the stream may be capturing.
    ///
    /// A failure poisons the queue, as that of any call does.
    ///
    /// # Safety
    /// Whenever the kernels run, be it now or from a graph:
    /// - They run on the queue's stream, or in order with all other work of the queue, and no call is being made on it.
    /// - This recording is alive, and the queue has not been reset since it was made.
    /// - Each vector that the body used is alive and in the queue, has the memory and the length that it had when the body
    ///   began, and is not part of an [`Offsets`](crate::Offsets) if the body writes it.
    ///
    /// After a failure, a [`Counted`](crate::Counted) that the body fills is not read until it has been filled again.
    pub unsafe fn launch(&self) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.0.launch() }
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Recording").finish_non_exhaustive()
    }
}
