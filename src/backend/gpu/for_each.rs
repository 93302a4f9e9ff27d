//! For-each, in one launch.

use super::*;
use crate::primitive::ForEach;
use scramjet_kernels::kernel::for_each;
use scramjet_kernels::kernel::shortened::Refit;

// SAFETY: each launch says why its kernel's conditions hold.
on_gpu_up_to! {
    unsafe impl[R: Read, W] ForEach<R, W> where [W: Write<Item = R::Item>] {
        type Tuning = for_each::DefaultTuning;

        fn record_up_to<O, T>(self, limit, steps, _, tuning) {
            // SAFETY: the caller's promise.
            unsafe { self.record_refitted(limit, steps, tuning) }
        }
    }
}

impl<R: Read, W: Write<Item = R::Item>> ForEach<R, W> {
    /// # Safety
    /// As for [`OnGpu::record`], for the length and the ranges that the limit gives.
    pub(super) unsafe fn record_refitted<L: Refit<(R, W)>>(
        self,
        limit: impl Limit<L>,
        steps: &mut Recorder<impl Target>,
        tuning: impl Tuning,
    ) {
        let Self { len, input, output } = self;
        let kernel = for_each::ForEach { len, input, output, tuning };
        let blocks = if limit.stored().is_some() { kernel.most_blocks() } else { kernel.blocks() };
        // SAFETY: the job's conditions are the kernel's.
        unsafe { limit.launch(steps, kernel, blocks) }
    }
}
