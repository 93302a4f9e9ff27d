//! What a policy must be able to do.

use super::Auto;
use crate::backend::queue::Handle;
use crate::backend::{Primitive, Storage};
use crate::base::Place;
use crate::{Error, Result};
use scramjet_kernels::range::Write;
use std::sync::Arc;

/// Runs primitives.
///
/// It must not be `pub`, even in this private module: a bound of `Policy` would then let any crate call these methods.
pub(crate) trait Backend: Clone {
    /// Whether jobs are run, and not only loaded.
    const RUNS_JOBS: bool = true;

    /// Whether it can have a [`queue`](Self::queue). If not, the kernels that only a queue needs are not built.
    const MAY_QUEUE: bool = false;

    /// Where this policy works.
    fn place(&self) -> Place;

    /// The memory of that place.
    fn storage(&self) -> Arc<dyn Storage>;

    /// The same policy, as an `Auto`.
    fn to_auto(&self) -> Auto;

    /// The policy for a job that a later job of the same algorithm depends on. If the job panics, that is its error,
    /// even where jobs are not waited for.
    ///
    /// A job that cannot fail may still be running when it returns, until the result and its clones are dropped. So that
    /// must happen while its ranges are still borrowed, or are vectors of this policy.
    fn for_inner_jobs(&self) -> Self {
        self.clone()
    }

    /// The queue that this policy's jobs go to, if it has one.
    fn queue(&self) -> Option<&Handle> {
        None
    }

    /// A new queue on this policy's machine. It must be compiled in the program's crate, for the queue's own kernels.
    fn open_queue(&self) -> Result<Handle> {
        Err(Error::invalid_argument("this policy cannot be queued: call `queued` on the one that it is made from"))
    }

    /// This policy, for a `Queued` that has this handle.
    fn in_queue(&self, _: &Handle) -> Self {
        self.clone()
    }

    /// As [`run_into`](Self::run_into), but in a queue, and with no wait.
    ///
    /// # Safety
    /// As for `run_into`, in the handle's place. The queue came from [`open_queue`](Self::open_queue) of such a policy.
    unsafe fn push<J: Primitive, W: Write<Item = J::Output>>(&self, _: &Handle, _job: J, _result: W) -> Result<()> {
        unreachable!("this policy opens no queue")
    }

    /// Runs a job. It has finished on return, unless its output is `()` and the policy does not wait.
    ///
    /// # Safety
    /// The conditions of the job hold in this policy's place.
    unsafe fn run<J: Primitive>(&self, job: J) -> Result<J::Output>;

    /// Runs a job and writes its output to index 0 of `result`. A policy that does not wait returns at once.
    ///
    /// # Safety
    /// As for [`run`](Self::run), and index 0 of `result` is live.
    unsafe fn run_into<J: Primitive, W: Write<Item = J::Output>>(&self, job: J, result: W) -> Result<()>;

    /// Loads what [`run_into`](Self::run_into) would need for this job. It touches none of the job's memory.
    fn load<J: Primitive, W: Write<Item = J::Output>>(&self, _job: J, _result: W) -> Result<()> {
        Ok(())
    }
}
