//! Find, in one launch.

use super::*;
use crate::primitive::Find;
use scramjet_kernels::kernel::find;

// SAFETY: each launch says why its kernel's conditions hold.
unsafe impl<R: Read<Item = bool>> OnGpu for Find<R> {
    type Tuning = find::DefaultTuning;

    unsafe fn record<O: Write<Item = usize>, T: Tuning>(self, steps: &mut Recorder<impl Target>, result: O, tuning: T) {
        let kernel = find::Find { len: self.len, input: self.input, search: steps.zeroed(1), result, tuning };
        // SAFETY: the job's conditions are the kernel's.
        unsafe { steps.launch(kernel, kernel.blocks(steps.device.multiprocessors)) }
    }
}
