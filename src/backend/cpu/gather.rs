//! Gather: on the CPU, a for-each like any other.

use super::*;
use crate::primitive::{ForEach, Gather};

// SAFETY: as for a for-each.
unsafe impl<R: Read, I: Read<Item: Integer>, W: Write<Item = R::Item>> OnCpu for Gather<R, I, W> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        let Self { len, input, output } = self;
        // SAFETY: the job's conditions.
        unsafe { ForEach { len, input, output }.run(cores, scratch) }
    }
}
