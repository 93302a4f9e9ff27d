//! Reduce, in one launch.

use super::*;
use crate::primitive::Reduce;
use scramjet_kernels::kernel::reduce;

// SAFETY: each launch says why its kernel's conditions hold.
unsafe impl<R: Read, F: Operator<R::Item>> OnGpu for Reduce<R, F> {
    type Tuning = reduce::DefaultTuning;

    unsafe fn record<O: Write<Item = R::Item>, T: Tuning>(
        self,
        steps: &mut Recorder<impl Target>,
        result: O,
        tuning: T,
    ) {
        let Self { len, input, init, op } = self;
        let blocks = reduce::Reduce::<R, F, O, T>::blocks(len, steps.device.multiprocessors);
        let several = usize::from(blocks > 1);
        let (partials, arrivals) = (Memory(steps.uninit(several * blocks)), steps.zeroed(several));
        // SAFETY: the job's conditions are the kernel's, and the scratch is sized for this grid.
        unsafe { steps.launch(reduce::Reduce { len, input, init, op, partials, arrivals, result, tuning }, blocks) }
    }
}
