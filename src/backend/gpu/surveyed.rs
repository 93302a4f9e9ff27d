//! The check of some offsets, and in the same launch the job that they are for.

use super::*;
use crate::primitive::Surveyed;
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::kernel::surveyed::{self, FindLongest, Survey, Unchecked};
use scramjet_kernels::range::Offsets;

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
unsafe impl<O: Read<Item: Integer>, X: Read<Item = bool>, J: OnGpuAtOnce, F: Fn(Offsets<O>, usize) -> J + Plain> OnGpu
    for Surveyed<O, X, F>
{
    type Tuning = J::Tuning;

    unsafe fn record<W: Write<Item = Survey>, T: Tuning>(
        self,
        steps: &mut Recorder<impl Target>,
        result: W,
        tuning: T,
    ) {
        let Self { unchecked: unchecked @ Unchecked { offsets, segments, room, .. }, must_start_at_0, job } = self;
        let device = steps.device;
        steps.may_fault(J::MAY_FAULT);
        let make = move |offsets: Offsets<O>, longest| {
            let (kernel, blocks) = job(offsets, longest).at_once(device, tuning);
            (kernel, if must_start_at_0 && offsets.first > 0 { 0 } else { blocks })
        };
        let whole = job(Offsets { inner: offsets, segments, first: 0, len: room }, room);
        let blocks = whole.most_blocks::<T>(device.multiprocessors).max(1);
        let mut kernel = surveyed::Surveyed { unchecked, longest: None, make, result };
        // SAFETY: the offsets are live, and the kernel gets their greatest length unless it finds that itself.
        unsafe {
            if !kernel.are_few(blocks, device.multiprocessors) {
                let find = FindLongest { unchecked, longest: *kernel.longest.insert(steps.zeroed(1)) };
                steps.launch(find, find.blocks(device.multiprocessors));
            }
            steps.launch(kernel, blocks)
        }
    }
}
