//! A kernel of the user's own, in one launch.

use super::*;
use crate::primitive::Launch;
use scramjet_kernels::kernel::for_each;
use scramjet_kernels::kernel::launch::Own;

// SAFETY: the job's conditions are the kernel's.
unsafe impl<F: Fn() + Plain> OnGpu for Launch<F> {
    type Tuning = for_each::DefaultTuning;

    unsafe fn record<O, T>(self, steps: &mut Recorder<impl Target>, _: O, _: T) {
        // SAFETY: the caller's promise.
        unsafe { steps.launch_in(Own(self.body), self.geometry) }
    }
}
