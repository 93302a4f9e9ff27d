//! Segmented sort: a merge sort of each segment, all in one double buffer.

use super::merge_sort::sort;
use super::parts::double_buffer::{DoubleBuffer, Side, Subarray};
use super::parts::segments::each_segment;
use super::*;
use crate::primitive::SegmentedSort;

// SAFETY: a subarray ends with all its items in the data.
unsafe impl<O: Read<Item: Integer>, D: Read + Write, F: Compare<D::Item>> OnCpu for SegmentedSort<O, D, F> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        let Self { offsets, data, less, .. } = self;
        let both = DoubleBuffer { data, mirror: scratch.columns(offsets.len)?, order: less };
        // SAFETY: the positions of a segment are live on both sides, and no other has them.
        unsafe {
            each_segment(cores, offsets, |_, positions| {
                if positions.len() > 1 {
                    sort(&both, cores, Subarray::new(&both, positions), Side::Data);
                }
                Ok(())
            })
        }
    }
}
