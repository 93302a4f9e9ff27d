//! For-each, in one launch.

use super::*;
use crate::primitive::ForEach;
use scramjet_kernels::kernel::for_each;

// SAFETY: each launch says why its kernel's conditions hold.
unsafe impl<R: Read, W: Write<Item = R::Item>> OnGpu for ForEach<R, W> {
    type Tuning = for_each::DefaultTuning;

    unsafe fn record<O, T: Tuning>(self, steps: &mut Recorder<impl Target>, _: O, tuning: T) {
        let Self { len, input, output } = self;
        let kernel = for_each::ForEach { len, input, output, tuning };
        // SAFETY: the job's conditions are the kernel's.
        unsafe { steps.launch(kernel, kernel.blocks()) }
    }
}
