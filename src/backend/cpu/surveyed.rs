//! The CPU has no launch to save, so it only checks the offsets.

use super::*;
use crate::primitive::Surveyed;
use scramjet_kernels::integer::Steps;
use scramjet_kernels::kernel::surveyed::{Survey, Unchecked};

// SAFETY: it writes nothing, and says so.
unsafe impl<O: Read<Item: Integer>, X: Read<Item = bool>, F: Plain> OnCpu for Surveyed<O, X, F> {
    unsafe fn run(self, _: Cores, _: &mut CpuScratch) -> Result<Survey> {
        let unchecked @ Unchecked { offsets, segments, .. } = self.unchecked;
        // SAFETY: there is an offset on either side of each segment.
        unsafe {
            let longest = (0..segments).map(|segment| unchecked.length(segment)).fold(0, usize::max);
            let [first, end] = [0, segments].map(|i| Steps::as_index(offsets.get(i)));
            Ok(Survey { first, end, longest, has_run: 0 })
        }
    }
}
