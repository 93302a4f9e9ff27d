//! On the CPU a fault is the call's error at once.

use super::*;
use crate::base::limits::check_fault;
use crate::primitive::{Judged, Reduce, TryEach};
use scramjet_kernels::fault::Fault;

// SAFETY: it runs the job.
unsafe impl<J: OnCpu, F: Fn(J::Output) -> Option<Fault> + Plain> OnCpu for Judged<J, F> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<J::Output> {
        // SAFETY: the caller's promise.
        let output = unsafe { self.0.run(cores, scratch)? };
        self.1(output).map_or(Ok(()), check_fault).map(|()| output)
    }
}

// SAFETY: a reduction evaluates each item once.
unsafe impl<R: Read<Item = Option<Fault>>> OnCpu for TryEach<R> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        let faults = Reduce { len: self.len, input: self.input, init: Some(None), op: Option::or };
        // SAFETY: the caller's promise.
        unsafe { faults.run(cores, scratch)? }.map_or(Ok(()), check_fault)
    }
}
