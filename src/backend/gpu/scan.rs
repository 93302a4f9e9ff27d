//! Scan, in one launch.

use super::*;
use crate::primitive::Scan;
use scramjet_kernels::kernel::shortened::Refit;
use scramjet_kernels::kernel::{WithThreads, scan};

// SAFETY: each launch says why its kernel's conditions hold.
on_gpu_up_to! {
    unsafe impl[R, W, A: Plain, P: Plain, F: Operator<A>, const EXCLUSIVE: bool] Scan<R, W, A, F, EXCLUSIVE>
    where [R: Read<Item = (A, P)>, W: Write<Item = (A, P)>] {
        type Tuning = scan::DefaultTuning;

        fn record_up_to<O, T>(self, limit, steps, _, tuning) {
            // SAFETY: the caller's promise.
            unsafe { self.record_refitted(limit, steps, tuning) }
        }
    }
}

impl<R, W, A, P, F, const EXCLUSIVE: bool> Scan<R, W, A, F, EXCLUSIVE>
where
    R: Read<Item = (A, P)>,
    W: Write<Item = (A, P)>,
    A: Plain,
    P: Plain,
    F: Operator<A>,
{
    /// # Safety
    /// As for [`OnGpu::record`], for the length and the ranges that the limit gives.
    pub(super) unsafe fn record_refitted<L: Refit<(R, W)>, T: Tuning>(
        self,
        limit: impl Limit<L>,
        steps: &mut Recorder<impl Target>,
        tuning: T,
    ) {
        // SAFETY: the caller's promise.
        unsafe {
            if const { size_of::<A>() > LARGEST_FOLDED_ANYWHERE } && is_cramped::<A>(steps.device) {
                self.launch(limit, steps, WithThreads::<T, CRAMPED_THREADS>(tuning))
            } else {
                self.launch(limit, steps, tuning)
            }
        }
    }

    /// # Safety
    /// As for [`record_refitted`](Self::record_refitted).
    unsafe fn launch<L: Refit<(R, W)>, T: Tuning>(
        self,
        limit: impl Limit<L>,
        steps: &mut Recorder<impl Target>,
        tuning: T,
    ) {
        let Self { len, input, output, init, op } = self;
        if len == 0 {
            return;
        }
        let look_back = steps.look_back(limit.tiles(scan::Scan::<R, W, A, F, T, EXCLUSIVE>::tiles(len)), false);
        let kernel = scan::Scan::<R, W, A, F, T, EXCLUSIVE> { len, input, output, init, op, look_back, tuning };
        // SAFETY: the job's conditions are the kernel's, and the look-back is made for its tiles.
        unsafe { limit.launch(steps, kernel, kernel.blocks(steps.device.multiprocessors)) }
    }
}
