//! For-each, in one launch.

use super::remakeable::Remakeable;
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

// SAFETY: it is the job's one kernel, whose blocks past its length have nothing to do.
unsafe impl<R: Read, W: Write<Item = R::Item>> OnGpuAtOnce for ForEach<R, W> {
    const MOST_ITEMS: usize = usize::MAX - 1;
    type Kernel<T: Tuning> = for_each::ForEach<R, W, T>;

    #[inline]
    fn at_once<T: Tuning>(self, _: DeviceInfo, tuning: T) -> (Self::Kernel<T>, usize) {
        let kernel = for_each::ForEach { len: self.len, input: self.input, output: self.output, tuning };
        (kernel, kernel.blocks())
    }

    fn most_blocks<T: Tuning>(self, _: usize) -> usize {
        self.at_once(DeviceInfo::greediest(), T::default()).1
    }
}

// SAFETY: likewise.
unsafe impl<R: Read, W: Write<Item = R::Item>> OnGpuRemade for ForEach<R, W> {
    unsafe fn record_remade<M: Fn() -> Self + Plain, T: Tuning>(
        self,
        limit: impl Limit<M>,
        steps: &mut Recorder<impl Target>,
        tuning: T,
    ) {
        let (device, (kernel, _)) = (steps.device, self.at_once(steps.device, tuning));
        // SAFETY: the caller's promise, and a new job is no longer.
        unsafe {
            Remakeable::new(self, limit).launch(steps, move |job| job.at_once(device, tuning), kernel.most_blocks())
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
