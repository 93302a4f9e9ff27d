//! Runs as items, in one launch.

use super::*;
use crate::primitive::{Expand, SegmentPosition};
use scramjet_kernels::kernel::{expand, segmented_transform};

// SAFETY: the launch says why its kernel's conditions hold.
unsafe impl<R: Read<Item = usize>, W: Write, F: Fn(SegmentPosition) -> W::Item + Plain> OnGpu for Expand<R, W, F> {
    type Tuning = segmented_transform::DefaultTuning;

    unsafe fn record<X, T: Tuning>(self, steps: &mut Recorder<impl Target>, _: X, tuning: T) {
        let Self { runs, output, f } = self;
        let stretch = segmented_transform::stretch::<T>(W::FOOTPRINT, runs.starts.len, steps.device.multiprocessors);
        let blocks = runs.starts.len.div_ceil(stretch * T::WARPS);
        // SAFETY: the job's conditions are the kernel's, and there is a warp for each stretch.
        unsafe { steps.launch(expand::Expand { runs, output, f, stretch, tuning }, blocks) }
    }
}
