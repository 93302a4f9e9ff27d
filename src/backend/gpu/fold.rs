//! Fold: a launch that leaves a few accumulators for each block, and a reduction of those.

use super::*;
use crate::primitive::{Fold, Reduce};
use scramjet_kernels::kernel::{fold, reduce};

// SAFETY: each launch says why its kernel's conditions hold.
on_gpu_up_to! {
    unsafe impl[R: Read, A: Plain, F, M] Fold<R, A, F, M> where [F: Fn(&mut A, R::Item) + Plain, M: Operator<A>] {
        type Tuning = fold::DefaultTuning;

        fn record_up_to<O, T>(self, limit, steps, result, tuning) {
            // SAFETY: the caller's promise.
            unsafe {
                // So large a block leaves each thread few registers.
                if const { R::FOOTPRINT.looks_up && size_of::<A>() <= 16 && R::FOOTPRINT.largest <= 64 } {
                    self.launch(limit, steps, result, fold::ForLookups)
                } else {
                    self.launch(limit, steps, result, tuning)
                }
            }
        }
    }
}

impl<R: Read, A: Plain, F: Fn(&mut A, R::Item) + Plain, M: Operator<A>> Fold<R, A, F, M> {
    /// # Safety
    /// As for [`OnGpuUpTo::record_up_to`].
    unsafe fn launch<T: Tuning>(
        self,
        limit: impl Limit<StoredLen>,
        steps: &mut Recorder<impl Target>,
        result: impl Write<Item = A>,
        tuning: T,
    ) {
        let Self { len, input, init, step, merge, longest_run } = self;
        // No grid could have a thread for each run of an input that only its stored length bounds.
        let longest_run = if len > isize::MAX as usize { usize::MAX } else { longest_run };
        let blocks = fold::Fold::<R, A, F, M, T>::blocks(len, longest_run, steps.device.multiprocessors);
        let count = blocks * fold::Fold::<R, A, F, M, T>::PARTIALS;
        let partials = Memory(steps.uninit(count));
        // SAFETY: the job's conditions are the kernel's, which fills the partials.
        unsafe {
            limit.launch(steps, fold::Fold { len, input, init, step, merge, partials, tuning }, blocks);
            Reduce { len: count, input: partials, init: None, op: merge }.record(steps, result, reduce::DefaultTuning)
        }
    }
}
