//! Merge sort: one launch sorts the tiles, and then two launches for each time that runs grow fourfold.

use super::by_indices::by_indices;
use super::{Call, LARGEST_STAGED, OnGpu, scratch};
use crate::Result;
use crate::primitive::MergeSort;
use scramjet_kernels::Plain;
use scramjet_kernels::fault::KernelFault;
use scramjet_kernels::kernel::Tuning;
use scramjet_kernels::kernel::copy_back::CopyBack;
use scramjet_kernels::kernel::merge_sort::{self, MergeRuns, SortTiles, SortedRuns};
use scramjet_kernels::kernel::progress::Step;
use scramjet_kernels::range::{Read, Write};
use scramjet_kernels::warp::WAYS;

impl<D: Read + Write, F: Fn(D::Item, D::Item) -> bool + Plain> OnGpu for MergeSort<D, F> {
    type Tuning = merge_sort::DefaultTuning;

    unsafe fn enqueue_tuned<O, T: Tuning>(self, call: &mut impl Call, _: O, tuning: T) -> Result<()> {
        let Self { len, data, less } = self;
        // SAFETY: the job's conditions are the kernels'.
        unsafe {
            if len < 2 || size_of::<D::Item>() == 0 {
                Ok(())
            } else if const { size_of::<D::Item>() <= LARGEST_STAGED } {
                sort(call, len, data, None, less, tuning)
            } else {
                by_indices(call, len, data, |call, order, second| {
                    sort(call, len, order, Some(second), compare_at(data, less), tuning)
                })
            }
        }
    }
}

pub(super) fn compare_at<D: Read>(
    data: D,
    less: impl Fn(D::Item, D::Item) -> bool + Plain,
) -> impl Fn(usize, usize) -> bool + Plain {
    // SAFETY: a sort compares only its items, which are live indices.
    move |i, j| unsafe { less(data.get(i), data.get(j)) }
}

/// Sorts at most one tile of items, in one launch and with no scratch.
///
/// # Safety
/// Indices below `len` are live, and `len` is not 0.
pub(super) unsafe fn sort_one_tile<D: Read + Write, T: Tuning>(
    call: &mut impl Call,
    len: usize,
    data: D,
    less: impl Fn(D::Item, D::Item) -> bool + Plain,
    fault: KernelFault,
    tuning: T,
) -> Result<()> {
    let step = Step { progress: scratch::uninit(call, 0)?, fault: call.fault_slot(), number: 1 };
    // SAFETY: the caller's promise; one block does not use the progress.
    unsafe { call.launch(SortTiles { len, input: data, output: data, less, step, fault, tuning }, 1) }
}

unsafe fn sort<D: Read + Write, F: Fn(D::Item, D::Item) -> bool + Plain, T: Tuning>(
    call: &mut impl Call,
    len: usize,
    data: D,
    second: Option<D::Mirror>,
    less: F,
    tuning: T,
) -> Result<()> {
    let (tile_len, fault) = (merge_sort::tile_len::<D::Item, T>(), KernelFault::LawlessOrder);
    let tiles = len.div_ceil(tile_len);
    if tiles == 1 {
        // SAFETY: the caller's promise.
        return unsafe { sort_one_tile(call, len, data, less, fault, tuning) };
    }
    let (scratch, splits) = (scratch::second(call, second, len)?, scratch::uninit(call, tiles)?);
    let first = Step { progress: scratch::zeroed(call, 1)?, fault: call.fault_slot(), number: 1 };
    let passes = tiles.next_power_of_two().ilog2().div_ceil(WAYS.ilog2());
    // SAFETY: each step reads the buffer that the one before wrote, and the last one writes the data.
    unsafe {
        let mut in_scratch = passes % 2 == 1;
        if in_scratch {
            call.launch(SortTiles { len, input: data, output: scratch, less, step: first, fault, tuning }, tiles)?;
        } else {
            call.launch(SortTiles { len, input: data, output: data, less, step: first, fault, tuning }, tiles)?;
        }
        for pass in 0..passes {
            let (tiles, step) = (WAYS.pow(pass), Step { number: 2 + pass, ..first });
            if in_scratch {
                merge_runs(
                    call,
                    SortedRuns { len, input: scratch, less, tile_len, tiles, splits, step },
                    data,
                    true,
                    tuning,
                )?;
            } else {
                merge_runs(
                    call,
                    SortedRuns { len, input: data, less, tile_len, tiles, splits, step },
                    scratch,
                    false,
                    tuning,
                )?;
            }
            in_scratch = !in_scratch;
        }
        let rescue = CopyBack { len, data, scratch, progress: first.progress };
        call.launch(rescue, rescue.blocks(call.multiprocessors()))
    }
}

unsafe fn merge_runs<R: Read, F: Fn(R::Item, R::Item) -> bool + Plain>(
    call: &mut impl Call,
    runs: SortedRuns<R, F>,
    output: impl Write<Item = R::Item>,
    from_scratch: bool,
    tuning: impl Tuning,
) -> Result<()> {
    // SAFETY: the caller's promise, and the first launch finds the splits for the second.
    unsafe {
        call.launch(runs, runs.blocks())?;
        call.launch(MergeRuns { runs, output, from_scratch, tuning }, runs.len.div_ceil(runs.tile_len))
    }
}
