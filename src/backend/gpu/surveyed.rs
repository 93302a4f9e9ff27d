//! The check of some offsets, and in the same launch the job that they are for.

use super::*;
use crate::primitive::{Reduce, Surveyed};
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::kernel::reduce;
use scramjet_kernels::kernel::surveyed::{self, Survey};
use scramjet_kernels::range::{Map, Offsets, WithPrevious};

/// A segmented job that takes one launch and no scratch, unless a segment is long.
///
/// # Safety
/// If the job's conditions hold and its offsets never change, the kernel does the job, in any grid that has its blocks.
pub unsafe trait OnGpuAtOnce: OnGpu<Output = ()> {
    /// The most items for which that is worth a try.
    const MOST_ITEMS: usize;
    /// Whether the kernel may leave a fault that does not stop the call.
    const MAY_FAULT: bool = false;
    type Kernel<T: Tuning>: Kernel;

    /// The kernel and its number of blocks, which is 0 if the segments do not suit it.
    fn at_once<T: Tuning>(self, device: DeviceInfo, tuning: T) -> (Self::Kernel<T>, usize);

    /// The most blocks for a job with the same segments, and no more items.
    fn most_blocks<T: Tuning>(self, multiprocessors: usize) -> usize;
}

// SAFETY: each launch says why its kernel's conditions hold.
unsafe impl<O: Read<Item: Integer>, J: OnGpuAtOnce, F: Fn(Offsets<O>, usize) -> J + Plain> OnGpu for Surveyed<O, F> {
    type Tuning = J::Tuning;

    unsafe fn record<W: Write<Item = Survey>, T: Tuning>(
        self,
        steps: &mut Recorder<impl Target>,
        result: W,
        tuning: T,
    ) {
        let (Self { offsets, segments, room, must_start_at_0, job }, device) = (self, steps.device);
        steps.may_fault(J::MAY_FAULT);
        let make = move |offsets: Offsets<O>, longest| {
            let (kernel, blocks) = job(offsets, longest).at_once(device, tuning);
            (kernel, if must_start_at_0 && offsets.first > 0 { 0 } else { blocks })
        };
        let blocks = job(Offsets { inner: offsets, segments, first: 0, len: room }, room)
            .most_blocks::<T>(device.multiprocessors);
        let mut kernel = surveyed::Surveyed { offsets, segments, room, longest: steps.uninit(0), make, result };
        // SAFETY: the offsets are live, and the kernel gets their greatest length unless it finds that itself.
        unsafe {
            if !kernel.are_few() {
                kernel.longest = steps.uninit(1);
                longest(self).record(steps, Memory(kernel.longest), reduce::DefaultTuning);
            }
            steps.launch(kernel, blocks.max(1))
        }
    }
}

fn longest<O: Read<Item: Integer>, F>(job: Surveyed<O, F>) -> Reduce<impl Read<Item = usize>, impl Operator<usize>> {
    fn length_before<I: Integer>(room: usize) -> impl Fn((Option<I>, I)) -> usize + Plain {
        move |(start, end)| surveyed::length(start.unwrap_or(end), end, room)
    }
    Reduce {
        len: job.segments + 1,
        input: Map(WithPrevious(job.offsets), length_before(job.room)),
        init: None,
        op: usize::max,
    }
}
