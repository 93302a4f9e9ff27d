//! A histogram: blocks add up their counts in the output, or else in scratch that a second launch writes out.

use super::{Call, OnGpu, scratch};
use crate::Result;
use crate::primitive::{ForEach, Histogram};
use core::marker::PhantomData;
use scramjet_kernels::kernel::{Tuning, histogram};
use scramjet_kernels::range::{Address, Discard, Map, Memory, Read, Write};

impl<R: Read<Item = usize>, W: Write<Item = usize>> OnGpu for Histogram<R, W> {
    type Tuning = histogram::DefaultTuning;

    unsafe fn enqueue_tuned<O, T: Tuning>(self, call: &mut impl Call, _: O, tuning: T) -> Result<()> {
        let Self { len, input, bins, output } = self;
        if bins == 0 {
            return Ok(());
        }
        let blocks = histogram::Histogram::<R, W, T>::blocks(len, call.multiprocessors());
        let totalled = if histogram::Histogram::<R, W, T>::is_direct(bins, blocks) { 0 } else { bins };
        let slots = output.as_memory().filter(|_| totalled > 0 && size_of::<usize>() == size_of::<u64>());
        let kept = if slots.is_some() { 0 } else { totalled };
        let mut totals = scratch::zeroed::<u64>(call, kept)?;
        // SAFETY: the job's conditions are the kernels', and there are zeroed totals if the first one needs them.
        unsafe {
            if let Some(Memory(slots)) = slots {
                totals = Address::new(slots.at(0).cast());
                call.zero(totals.at(0).cast(), bins * size_of::<u64>())?;
            }
            call.launch(histogram::Histogram { len, input, bins, output, totals, tuning }, blocks)?;
            ForEach { len: kept, input: Map(Memory(totals), count), output }.enqueue(call, Discard(PhantomData))
        }
    }
}

#[inline]
fn count(total: u64) -> usize {
    total as usize
}
