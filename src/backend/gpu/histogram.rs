//! A histogram: blocks add up their counts in the output, or else in scratch that a second launch writes out.

use super::*;
use crate::primitive::{ForEach, Histogram};
use scramjet_kernels::kernel::histogram;
use scramjet_kernels::range::Map;

// SAFETY: each launch says why its kernel's conditions hold.
on_gpu_up_to! {
    unsafe impl[R, W] Histogram<R, W> where [R: Read<Item = usize>, W: Write<Item = usize>] {
        type Tuning = histogram::DefaultTuning;

        fn record_up_to<O, T>(self, limit, steps, _, tuning) {
            let Self { len, input, bins, output } = self;
            if bins == 0 {
                return;
            }
            let blocks = histogram::Histogram::<R, W, T>::blocks(len, bins, steps.device.multiprocessors);
            let totalled = if histogram::Histogram::<R, W, T>::is_direct(bins, blocks) { 0 } else { bins };
            let slots = output.as_memory().filter(|_| totalled > 0 && size_of::<usize>() == size_of::<u64>());
            let kept = if slots.is_some() { 0 } else { totalled };
            let mut totals = steps.zeroed::<u64>(kept);
            // SAFETY: the job's conditions are the kernels', and there are zeroed totals if the first one needs them.
            unsafe {
                if let Some(Memory(slots)) = slots {
                    totals = Address::new(slots.at(0).cast());
                    steps.zero(totals.at(0).cast(), bins * size_of::<u64>());
                }
                limit.launch(steps, histogram::Histogram { len, input, bins, output, totals, tuning }, blocks);
                steps.include(ForEach { len: kept, input: Map(Memory(totals), count), output })
            }
        }
    }
}

#[inline]
fn count(total: u64) -> usize {
    total as usize
}
