//! A histogram: blocks add up their counts in scratch, and a second launch writes them out.

use super::{Call, OnDevice, scratch};
use crate::Result;
use crate::primitive::{ForEach, Histogram};
use core::marker::PhantomData;
use scramjet_kernels::kernel::{Tuning, histogram};
use scramjet_kernels::range::{Discard, Map, Memory, Read, Write};

impl<R: Read<Item = usize>, W: Write<Item = usize>> OnDevice for Histogram<R, W> {
    type Tuning = histogram::Default;

    unsafe fn enqueue_tuned<O, T: Tuning>(self, call: &mut impl Call, _: O, tuning: T) -> Result<()> {
        let Self { len, input, bins, output } = self;
        if bins == 0 {
            return Ok(());
        }
        let blocks = histogram::Histogram::<R, W, T>::blocks(len, call.multiprocessors());
        let kept = if histogram::Histogram::<R, W, T>::is_direct(bins, blocks) { 0 } else { bins };
        let totals = scratch::zeroed(call, kept)?;
        // SAFETY: the job's conditions are the kernels', and there are totals if the first one needs them.
        unsafe {
            call.launch(histogram::Histogram { len, input, bins, output, totals, tuning }, blocks)?;
            ForEach { len: kept, input: Map(Memory(totals), count), output }.enqueue(call, Discard(PhantomData))
        }
    }
}

#[inline]
fn count(total: u64) -> usize {
    total as usize
}
