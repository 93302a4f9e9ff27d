//! Jobs that run another job in a different way.

use super::cpu::{Cores, CpuScratch, OnCpu};
use super::gpu::{OnGpu, Recorder, Target};
use crate::Result;
use crate::base::Arena;
use crate::primitive::Job;
use scramjet_kernels::kernel::Tuning;
use scramjet_kernels::range::Write;

/// A job, or a policy, that takes all of its scratch from an arena.
///
/// Whoever runs a job this way promises that the arena is in the policy's place, and that nothing else uses it meanwhile.
#[derive(Clone, Copy, Debug)]
pub struct InArena<J>(pub J, pub Arena);

/// A policy, or a job, and the tuning that replaces the default one.
#[derive(Clone, Copy, Debug)]
pub struct Tuned<I, T>(pub I, pub T);

impl<J: Job> Job for InArena<J> {
    type Output = J::Output;
}

// SAFETY: it runs the job.
unsafe impl<J: OnCpu> OnCpu for InArena<J> {
    unsafe fn run(self, cores: Cores, _: &mut CpuScratch) -> Result<J::Output> {
        // SAFETY: the caller's promise.
        unsafe { self.0.run(cores, &mut CpuScratch::lent(self.1)) }
    }
}

// SAFETY: its steps are the job's.
unsafe impl<J: OnGpu> OnGpu for InArena<J> {
    type Tuning = J::Tuning;

    unsafe fn record<O: Write<Item = J::Output>, T: Tuning>(self, steps: &mut Recorder<impl Target>, to: O, tuning: T) {
        steps.lend(self.1);
        // SAFETY: the caller's promise.
        unsafe { self.0.record(steps, to, tuning) }
    }
}

impl<J: Job, T: Tuning> Job for Tuned<J, T> {
    type Output = J::Output;
}

// SAFETY: it runs the job.
unsafe impl<J: OnCpu, T: Tuning> OnCpu for Tuned<J, T> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<J::Output> {
        // SAFETY: the caller's promise.
        unsafe { self.0.run(cores, scratch) }
    }
}

// SAFETY: its steps are the job's.
unsafe impl<J: OnGpu, U: Tuning> OnGpu for Tuned<J, U> {
    type Tuning = U;

    unsafe fn record<O: Write<Item = J::Output>, T: Tuning>(self, steps: &mut Recorder<impl Target>, to: O, tuning: T) {
        // SAFETY: the caller's promise.
        unsafe { self.0.record(steps, to, tuning) }
    }
}
