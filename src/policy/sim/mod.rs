//! The policy that runs the GPU's kernels on the CPU.

mod call;
mod engine;
mod machine;

use super::auto::Chosen;
use super::cuda::Ptx;
use super::{Auto, Policy};
use crate::Result;
use crate::backend::gpu::StepList;
use crate::backend::queue::{Handle, OwnKernels, Queue};
use crate::backend::{Primitive, Storage};
use crate::base::Device;
use crate::base::{Place, limits};
use crate::policy::Backend;
use call::{Native, SimCall};
use core::alloc::Layout;
use core::fmt;
use engine::SimEngine;
use machine::Machine;
use scramjet_kernels::range::{Memory, Write};
use std::sync::Arc;

/// The shared memory that a block can have on the GPUs with the least.
const SM_75_SHARED_BYTES: usize = 64 << 10;

/// Runs the very kernels of `Cuda` on the calling thread, and checks them. It needs no GPU and no `kernels!()`.
///
/// It is slow, and meant for tests. The seed decides the order of threads and blocks, so a result that changes with the
/// seed shows a race. Fresh memory holds nonsense, and writes just outside an allocation are reported.
///
/// A panic in a closure is an [`Error::Panicked`](crate::Error::Panicked), as on a GPU. The other threads stop where
/// they would there, and the policy goes on working.
#[derive(Clone)]
pub struct Sim(Arc<Machine>);

impl Sim {
    /// A simulator with seed 0.
    pub fn new() -> Self {
        Self::with_seed(0)
    }

    /// A simulator whose threads run in another order. The same calls with the same seed run the same way.
    pub fn with_seed(seed: u64) -> Self {
        Self(Arc::new(Machine::new(seed, limits::HOPPER_SHARED_BYTES)))
    }

    /// A new simulator with the same seed, and the limits of the oldest GPU that Scramjet runs on.
    ///
    /// A block then has 64 KiB of shared memory, and not an H100's 227 KiB. Calls choose the kernels that they would
    /// choose on such a GPU, and what it would refuse is [`LimitExceeded`](crate::Error::LimitExceeded).
    ///
    /// ```
    /// use scramjet::prelude::*;
    ///
    /// let on = Sim::new().with_sm_75_limits();
    /// assert_eq!(reduce(&on, 0..100, 0, op::plus)?, 4950);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[must_use]
    pub fn with_sm_75_limits(&self) -> Self {
        Self(Arc::new(Machine::new(self.0.seed, SM_75_SHARED_BYTES)))
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.0.seed
    }
}

impl Default for Sim {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Sim {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Sim").field("seed", &self.0.seed).finish()
    }
}

impl Policy for Sim {
    type Space = Device;
}

impl Backend for Sim {
    fn place(&self) -> Place {
        Place::SIM
    }

    fn storage(&self) -> Arc<dyn Storage> {
        self.0.clone()
    }

    fn to_auto(&self) -> Auto {
        Auto::plain(Chosen::Sim(self.clone()))
    }

    fn open_queue(&self) -> Result<Handle> {
        Queue::on_device(self.storage(), SimEngine::new(self.0.clone()), OwnKernels::of::<Native>())
    }

    unsafe fn push<J: Primitive, W: Write<Item = J::Output>>(&self, to: &Handle, job: J, result: W) -> Result<()> {
        // This has `kernels!()` build the job's kernels, which is what lets the engine put them off.
        core::hint::black_box(StepList::<Ptx>::record_dry::<J, W> as fn(_, _, _) -> _);
        // SAFETY: the caller's promise.
        unsafe { to.push::<Native, J>(job, result) }
    }

    unsafe fn run<J: Primitive>(&self, job: J) -> Result<J::Output> {
        let mut call = SimCall::new(&self.0);
        let result = call.scratch(limits::scratch_layout(Layout::new::<J::Output>(), 1)?)?.cast::<J::Output>();
        // SAFETY: the caller's promise. The call keeps `result` alive, and a job that succeeds has written it.
        unsafe { call.run(job, Memory::new(result)).map(|()| result.read()) }
    }

    unsafe fn run_into<J: Primitive, W: Write<Item = J::Output>>(&self, job: J, result: W) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { SimCall::new(&self.0).run(job, result) }
    }
}
