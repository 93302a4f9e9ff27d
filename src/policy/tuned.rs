//! A policy that runs every job with one tuning, so that a benchmark can time many through the ordinary calls.

use super::{Auto, Policy};
use crate::Result;
use crate::backend::Primitive;
use crate::backend::Storage;
use crate::backend::cpu::{Cores, CpuScratch, OnCpu};
use crate::backend::gpu::{Call, OnGpu};
use crate::base::Place;
use crate::policy::Backend;
use crate::primitive::Job;
use scramjet_kernels::kernel::Tuning;
use scramjet_kernels::range::Write;
use std::sync::Arc;

/// A policy, or a job, and the tuning that replaces the default one.
#[derive(Clone, Copy, Debug)]
pub struct Tuned<I, T>(pub I, pub T);

impl<P: Policy, T: Tuning> Policy for Tuned<P, T> {
    type Space = P::Space;
}

impl<P: Policy, T: Tuning> Backend for Tuned<P, T> {
    fn place(&self) -> Place {
        self.0.place()
    }

    fn to_auto(&self) -> Auto {
        self.0.to_auto()
    }

    fn storage(&self) -> Arc<dyn Storage> {
        self.0.storage()
    }

    fn for_steps(&self) -> Self {
        Self(self.0.for_steps(), self.1)
    }

    unsafe fn run<J: Primitive>(&self, job: J) -> Result<J::Output> {
        // SAFETY: the caller's promise.
        unsafe { self.0.run(Tuned(job, self.1)) }
    }

    unsafe fn run_into<J: Primitive, W: Write<Item = J::Output>>(&self, job: J, result: W) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.0.run_into(Tuned(job, self.1), result) }
    }
}

impl<J: Job, T: Tuning> Job for Tuned<J, T> {
    type Output = J::Output;
}

// SAFETY: it is the same job.
unsafe impl<J: OnCpu, T: Tuning> OnCpu for Tuned<J, T> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<J::Output> {
        // SAFETY: the caller's promise.
        unsafe { self.0.run(cores, scratch) }
    }
}

impl<J: OnGpu, U: Tuning> OnGpu for Tuned<J, U> {
    type Tuning = U;

    unsafe fn enqueue_tuned<O: Write<Item = J::Output>, T: Tuning>(
        self,
        call: &mut impl Call,
        result: O,
        tuning: T,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.0.enqueue_tuned(call, result, tuning) }
    }
}
