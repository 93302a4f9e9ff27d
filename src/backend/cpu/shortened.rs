//! The CPU reads a stored length at once.

use super::*;
use crate::primitive::{Remade, Shorten, Shortened};

// SAFETY: it runs the job.
unsafe impl<J: OnCpu, F: Fn() -> J + Plain> OnCpu for Remade<J, F> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<J::Output> {
        // SAFETY: the caller's promise.
        unsafe { self.1().run(cores, scratch) }
    }
}

// SAFETY: it runs the job.
unsafe impl<J: OnCpu + Shorten> OnCpu for Shortened<J> {
    unsafe fn run(mut self, cores: Cores, scratch: &mut CpuScratch) -> Result<J::Output> {
        // SAFETY: the caller's promise.
        unsafe {
            self.0.shorten(self.1);
            self.0.run(cores, scratch)
        }
    }
}
