//! Fold: a launch that leaves an accumulator for each warp, and a reduction of those.

use super::*;
use crate::primitive::{Fold, Reduce};
use scramjet_kernels::kernel::{fold, reduce};

// SAFETY: each launch says why its kernel's conditions hold.
unsafe impl<R: Read, A: Plain, F: Fn(&mut A, R::Item) + Plain, M: Operator<A>> OnGpu for Fold<R, A, F, M> {
    type Tuning = fold::DefaultTuning;

    unsafe fn record<O: Write<Item = A>, T: Tuning>(self, steps: &mut Recorder<impl Target>, result: O, tuning: T) {
        let Self { len, input, init, step, merge, longest_run } = self;
        let blocks = fold::Fold::<R, A, F, M, T>::blocks(len, longest_run, steps.device.multiprocessors);
        let partials = Memory(steps.uninit(blocks * T::WARPS));
        // SAFETY: the job's conditions are the kernel's, which fills a slot for each of its warps.
        unsafe {
            steps.launch(fold::Fold { len, input, init, step, merge, partials, tuning }, blocks);
            let merges = Reduce { len: blocks * T::WARPS, input: partials, init: None, op: merge };
            merges.record(steps, result, reduce::DefaultTuning)
        }
    }
}
