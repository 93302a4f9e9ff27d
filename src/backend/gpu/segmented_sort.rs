//! Segmented sort: one launch sorts the tiles, and then two launches for each doubling that the longest segment needs.

use super::by_indices::by_indices;
use super::merge_sort::compare_at;
use super::segmented::sample;
use super::{Call, LARGEST_STAGED, OnGpu, scratch};
use crate::Result;
use crate::primitive::SegmentedSort;
use scramjet_kernels::Plain;
use scramjet_kernels::integer::Integer;
use scramjet_kernels::kernel::Tuning;
use scramjet_kernels::kernel::progress::Step;
use scramjet_kernels::kernel::segmented_merge::{MergeParts, MergePass, Rescue};
use scramjet_kernels::kernel::segmented_sort::{self, SegmentTiling, SortSegments};
use scramjet_kernels::range::{Read, Write};

impl<O: Read<Item: Integer>, D: Read + Write, F: Fn(D::Item, D::Item) -> bool + Plain> OnGpu
    for SegmentedSort<O, D, F>
{
    type Tuning = segmented_sort::DefaultTuning;

    unsafe fn enqueue_tuned<X, T: Tuning>(self, call: &mut impl Call, _: X, tuning: T) -> Result<()> {
        let Self { offsets, longest, data, less } = self;
        // SAFETY: the job's conditions are the kernels'.
        unsafe {
            if offsets.len < 2 || size_of::<D::Item>() == 0 {
                Ok(())
            } else if const { size_of::<D::Item>() <= LARGEST_STAGED } {
                sort(call, self, None, tuning)
            } else {
                by_indices(call, offsets.len, data, |call, order, second| {
                    sort(
                        call,
                        SegmentedSort { offsets, longest, data: order, less: compare_at(data, less) },
                        Some(second),
                        tuning,
                    )
                })
            }
        }
    }
}

unsafe fn sort<O: Read<Item: Integer>, D: Read + Write, F: Fn(D::Item, D::Item) -> bool + Plain, T: Tuning>(
    call: &mut impl Call,
    SegmentedSort { offsets, longest, data, less }: SegmentedSort<O, D, F>,
    second: Option<D::Mirror>,
    tuning: T,
) -> Result<()> {
    let tile_len = segmented_sort::tile_len::<D::Item, T>();
    // Room for a cut to move back is room that tiles mostly leave empty. Beyond this, a pass of merges costs less.
    let snaps = offsets.len <= tile_len || longest <= tile_len / 4;
    let stride = if snaps && offsets.len > tile_len { tile_len - longest } else { tile_len };
    let (tiles, merges) = (offsets.len.div_ceil(stride), usize::from(!snaps));
    let scratch = scratch::second(call, second, merges * offsets.len)?;
    let splits = scratch::uninit(call, merges * tiles)?;
    let first = Step { progress: scratch::zeroed(call, merges)?, fault: call.fault_slot(), number: 1 };
    // SAFETY: each step reads the buffer that the one before wrote, and the last one writes the data.
    unsafe {
        let tiling = SegmentTiling { offsets, stride, snaps, segments: sample(call, offsets, stride)? };
        call.launch(SortSegments { tiling, data, scratch, less, step: first, tuning }, tiles)?;
        if snaps {
            return Ok(());
        }
        let passes = (longest.div_ceil(tile_len) + 1).min(tiles).next_power_of_two().ilog2();
        for to_go in (1..=passes).rev() {
            let step = Step { number: 2 + passes - to_go, ..first };
            if to_go % 2 == 1 {
                merge(call, MergePass { tiling, input: scratch, less, to_go, splits, step }, data, tuning)?;
            } else {
                merge(call, MergePass { tiling, input: data, less, to_go, splits, step }, scratch, tuning)?;
            }
        }
        let rescue = Rescue { tiling, data, scratch, step: Step { number: 2 + passes, ..first } };
        call.launch(rescue, rescue.blocks(call.multiprocessors()))
    }
}

unsafe fn merge<O: Read<Item: Integer>, R: Read, F: Fn(R::Item, R::Item) -> bool + Plain>(
    call: &mut impl Call,
    pass: MergePass<O, R, F>,
    output: impl Write<Item = R::Item>,
    tuning: impl Tuning,
) -> Result<()> {
    // SAFETY: the caller's promise, and the first launch finds the splits for the second.
    unsafe {
        call.launch(pass, pass.blocks())?;
        call.launch(MergeParts { pass, output, tuning }, 2 * pass.tiling.tiles())
    }
}
