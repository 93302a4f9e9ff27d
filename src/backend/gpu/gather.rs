//! Gather: window by window if the table is large, and otherwise a for-each.

use super::*;
use crate::primitive::{ForEach, Gather};
use scramjet_kernels::kernel::{for_each, gather};

// SAFETY: each launch says why its kernel's conditions hold.
unsafe impl<R: Read, I: Read<Item: Integer>, W: Write<Item = R::Item>> OnGpu for Gather<R, I, W> {
    type Tuning = gather::DefaultTuning;

    unsafe fn record<O: Write<Item = ()>, T: Tuning>(self, steps: &mut Recorder<impl Target>, to: O, tuning: T) {
        let Self { len, input, output } = self;
        if const { gather::Gather::<R, I, W, T>::SUITS_RANGES }
            && let Some(schedule) = gather::Gather::<R, I, W, T>::schedule(len, input.len, steps.device.multiprocessors)
        {
            let kernel = gather::Gather { len, input, output, schedule, done: steps.zeroed(1), tuning };
            // SAFETY: the job's conditions are the kernel's, and the schedule is for its lengths.
            return unsafe { steps.launch(kernel, schedule.blocks) };
        }
        // SAFETY: the job's conditions.
        unsafe { ForEach { len, input, output }.record(steps, to, for_each::ForLookups) }
    }
}
