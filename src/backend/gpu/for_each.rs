//! For-each, in one launch.

use super::*;
use crate::primitive::ForEach;
use scramjet_kernels::kernel::for_each;

// SAFETY: each launch says why its kernel's conditions hold.
on_gpu_up_to! {
    unsafe impl[R: Read, W] ForEach<R, W> where [W: Write<Item = R::Item>] {
        type Tuning = for_each::DefaultTuning;

        fn record_up_to<O, T>(self, limit, steps, _, tuning) {
            let Self { len, input, output } = self;
            let kernel = for_each::ForEach { len, input, output, tuning };
            // SAFETY: the job's conditions are the kernel's.
            unsafe { limit.launch(steps, kernel, if limit.stored().is_some() { kernel.most_blocks() } else { kernel.blocks() }) }
        }
    }
}
