//! The CPU has no launch to save, so it only checks the offsets.

use super::*;
use crate::primitive::Surveyed;
use scramjet_kernels::integer::Steps;
use scramjet_kernels::kernel::surveyed::{Survey, length};

// SAFETY: it writes nothing, and says so.
unsafe impl<O: Read<Item: Integer>, F: Plain> OnCpu for Surveyed<O, F> {
    unsafe fn run(self, _: Cores, _: &mut CpuScratch) -> Result<Survey> {
        // SAFETY: there is an offset on either side of each segment.
        let offset = |i| unsafe { self.offsets.get(i) };
        let longest = (0..self.segments).map(|i| length(offset(i), offset(i + 1), self.room)).fold(0, usize::max);
        Ok(Survey {
            first: Steps::as_index(offset(0)),
            end: Steps::as_index(offset(self.segments)),
            longest,
            has_run: 0,
        })
    }
}
