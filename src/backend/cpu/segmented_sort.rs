//! Segmented sort: a merge sort or a radix sort of each segment, all in one double buffer.

use super::parts::double_buffer::{DoubleBuffer, Side, Subarray};
use super::parts::segments::each_segment;
use super::radix_sort::MOST_DIGITS;
use super::*;
use crate::primitive::{ForEach, SegmentedSort, SortedChunks};
use scramjet_kernels::order::{ByFunction, Digits, KeyOf};

/// From this many items on, the bins of a radix sort pay for themselves.
const FEWEST_BY_RADIX: usize = 128;

// SAFETY: a subarray ends with all its items in the data.
unsafe impl<O: Read<Item: Integer>, D: Read + Write, F: Compare<D::Item>, K: KeyOf<D::Item>> OnCpu
    for SegmentedSort<O, D, F, K>
{
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        let Self { offsets, data, less, key, .. } = self;
        let mirror = scratch.columns(offsets.len)?;
        let (by_less, by_key) = (DoubleBuffer { data, mirror, order: less }, DoubleBuffer { data, mirror, order: key });
        // SAFETY: the positions of a segment are live on both sides, and no other has them.
        unsafe {
            each_segment(cores, offsets, |_, positions| {
                if const { matches!(K::Key::DIGITS, 1..=MOST_DIGITS) && size_of::<D::Item>() > 0 }
                    && positions.len() >= FEWEST_BY_RADIX
                {
                    // A key that changes is the same fault under every policy.
                    return radix_sort::sort(&by_key, cores, positions).map_err(|_| Error::LawlessOrder {});
                } else if positions.len() > 1 {
                    merge_sort::sort(&by_less, cores, None, Subarray::new(&by_less, positions), Side::Data);
                }
                Ok(())
            })
        }
    }
}

// SAFETY: the items are sorted in scratch, and each is then written.
unsafe impl<R: Read, W: Write<Item = R::Item>, F: Compare<R::Item>> OnCpu for SortedChunks<R, W, F> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        let (Self { len, size, input, output, less }, offsets) = (self, self.offsets());
        let data: Memory<R::Item> = scratch.columns(len)?;
        // SAFETY: the job's conditions, and the scratch has a slot for each item.
        unsafe {
            ForEach { len, input, output: data }.run(cores, scratch)?;
            SegmentedSort { offsets, longest: size, data, less, key: ByFunction(drop) }.run(cores, scratch)?;
            ForEach { len, input: data, output }.run(cores, scratch)
        }
    }
}
