//! A partition into three, in one launch. Items that are too large for shared memory take a scan.

use super::*;
use crate::primitive::ThreeWay;
use scramjet_kernels::kernel::three_way::{self, Counts, Way};

// SAFETY: each launch says why its kernel's conditions hold.
unsafe impl<I: Plain, R: Read<Item = (Way, I)>, A: Write<Item = I>, B: Write<Item = I>, C: Write<Item = I>> OnGpu
    for ThreeWay<R, A, B, C>
{
    type Tuning = three_way::DefaultTuning;

    unsafe fn record<O: Write<Item = Counts>, T: Tuning>(
        self,
        steps: &mut Recorder<impl Target>,
        counts: O,
        tuning: T,
    ) {
        let Self { len, input, outlets } = self;
        // SAFETY: the job's conditions are the kernel's, and the look-back is made for its tiles.
        unsafe {
            if const { size_of::<I>() > three_way::LARGEST } {
                steps.include(self.as_scan(counts))
            } else {
                let look_back = steps.look_back(three_way::ThreeWay::<R, A, B, C, O, T>::tiles(len), false);
                let kernel = three_way::ThreeWay { len, input, outlets, look_back, counts, tuning };
                steps.launch(kernel, kernel.blocks(steps.device.multiprocessors))
            }
        }
    }
}
