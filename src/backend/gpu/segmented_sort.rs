//! Segmented sort: one launch sorts the tiles, and then two launches for each doubling that the longest segment needs.

use super::by_indices::by_indices;
use super::merge_sort::compare_at;
use super::segmented::sample;
use super::*;
use crate::primitive::SegmentedSort;
use scramjet_kernels::kernel::progress::SortStage;
use scramjet_kernels::kernel::segmented_merge::{MergeParts, MergePass, Rescue};
use scramjet_kernels::kernel::segmented_sort::{self, SegmentTiling, SortSegments};

// SAFETY: each launch says why its kernel's conditions hold.
unsafe impl<O: Read<Item: Integer>, D: Read + Write, F: Relation<D::Item>> OnGpu for SegmentedSort<O, D, F> {
    type Tuning = segmented_sort::DefaultTuning;

    unsafe fn record<X, T: Tuning>(self, steps: &mut Recorder<impl Target>, _: X, tuning: T) {
        steps.may_fault(true);
        let Self { offsets, longest, data, less } = self;
        if offsets.len < 2 || size_of::<D::Item>() == 0 {
            return;
        }
        // SAFETY: the job's conditions are the kernels'.
        unsafe {
            if const { size_of::<D::Item>() <= LARGEST_STAGED } {
                sort(steps, self, None, tuning)
            } else {
                by_indices(steps, offsets.len, data, |steps, order, second| {
                    sort(
                        steps,
                        SegmentedSort { offsets, longest, data: order, less: compare_at(data, less) },
                        Some(second),
                        tuning,
                    )
                })
            }
        }
    }
}

/// # Safety
/// The conditions of the job hold, and `second`, if given, is scratch with a slot for each item.
unsafe fn sort<O: Read<Item: Integer>, D: Read + Write, F: Relation<D::Item>, T: Tuning>(
    steps: &mut Recorder<impl Target>,
    SegmentedSort { offsets, longest, data, less }: SegmentedSort<O, D, F>,
    second: Option<D::Mirror>,
    tuning: T,
) {
    let tile_len = segmented_sort::tile_len::<D::Item, T>();
    // Room for a cut to move back is room that tiles mostly leave empty. Beyond this, a pass of merges costs less.
    let snaps = offsets.len <= tile_len || longest <= tile_len / 4;
    let stride = if snaps && offsets.len > tile_len { tile_len - longest } else { tile_len };
    let (tiles, merges) = (offsets.len.div_ceil(stride), usize::from(!snaps));
    let scratch = steps.second(second, merges * offsets.len);
    let splits = steps.uninit(merges * tiles);
    let first = SortStage { progress: steps.zeroed(merges), fault: steps.device.fault_slot, number: 1 };
    // SAFETY: each step reads the buffer that the one before wrote, and the last one writes the data.
    unsafe {
        let tiling = SegmentTiling { offsets, stride, snaps, segments: sample(steps, offsets, stride) };
        steps.launch(SortSegments { tiling, data, scratch, less, stage: first, tuning }, tiles);
        if snaps {
            return;
        }
        let passes = (longest.div_ceil(tile_len) + 1).min(tiles).next_power_of_two().ilog2();
        for to_go in (1..=passes).rev() {
            let stage = SortStage { number: 2 + passes - to_go, ..first };
            if to_go % 2 == 1 {
                merge(steps, MergePass { tiling, input: scratch, less, to_go, splits, stage }, data, tuning);
            } else {
                merge(steps, MergePass { tiling, input: data, less, to_go, splits, stage }, scratch, tuning);
            }
        }
        let rescue = Rescue { tiling, data, scratch, stage: SortStage { number: 2 + passes, ..first } };
        steps.launch(rescue, rescue.blocks(steps.device.multiprocessors))
    }
}

/// # Safety
/// The input of `pass` is what the pass before wrote, and `output` is the sort's other buffer.
unsafe fn merge<O: Read<Item: Integer>, R: Read, F: Relation<R::Item>>(
    steps: &mut Recorder<impl Target>,
    pass: MergePass<O, R, F>,
    output: impl Write<Item = R::Item>,
    tuning: impl Tuning,
) {
    // SAFETY: the caller's promise, and the first launch finds the splits for the second.
    unsafe {
        steps.launch(pass, pass.blocks());
        steps.launch(MergeParts { pass, output, tuning }, 2 * pass.tiling.tiles())
    }
}
