//! Runs as items, in one launch.

use super::*;
use crate::primitive::Expand;
use scramjet_kernels::kernel::{expand, segmented_transform};

// SAFETY: the launch says why its kernel's conditions hold.
unsafe impl<R: Read<Item = usize>, V: Read, W: Write, F: Fn(V::Item, usize) -> W::Item + Plain> OnGpu
    for Expand<R, V, W, F>
{
    type Tuning = segmented_transform::DefaultTuning;

    unsafe fn record<X, T: Tuning>(self, steps: &mut Recorder<impl Target>, _: X, tuning: T) {
        let Self { runs, values, output, f } = self;
        let stretch = segmented_transform::stretch::<T>(runs.starts.len, steps.device.multiprocessors);
        let blocks = runs.starts.len.div_ceil(stretch * T::WARPS);
        // SAFETY: the job's conditions are the kernel's, and there is a warp for each stretch.
        unsafe { steps.launch(expand::Expand { runs, values, output, f, stretch, tuning }, blocks) }
    }
}
