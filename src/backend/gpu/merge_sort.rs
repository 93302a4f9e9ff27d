//! Merge sort: one launch sorts the tiles, and then two launches for each time that runs grow fourfold.

use super::by_indices::by_indices;
use super::*;
use crate::primitive::MergeSort;
use core::alloc::Layout;
use core::convert::identity;
use scramjet_kernels::fault::KernelFault;
use scramjet_kernels::kernel::copy_back::CopyBack;
use scramjet_kernels::kernel::merge_sort::{self, MergeRuns, SortTiles, SortedRuns};
use scramjet_kernels::kernel::progress::SortStage;
use scramjet_kernels::kernel::rank_sort::{self, RankSort};
use scramjet_kernels::thread::LANES;
use scramjet_kernels::warp::WAYS;

/// The probes in each turn of the search for splits, up to so many tiles for each multiprocessor. With more tiles the
/// search is bound by its loads, and not by its turns.
const PROBES: [(usize, u32); 2] = [(32, 4), (128, 2)];
/// Between these numbers of items, a sort by ranks is quicker than one block that merges.
const FEWEST_RANKED: usize = 64;
const RANKED_PER_MULTIPROCESSOR: usize = 48;

// SAFETY: each launch says why its kernel's conditions hold.
unsafe impl<D: Read + Write, F: Relation<D::Item>> OnGpu for MergeSort<D, F> {
    type Tuning = merge_sort::DefaultTuning;

    unsafe fn record<O, T: Tuning>(self, steps: &mut Recorder<impl Target>, _: O, tuning: T) {
        steps.may_fault(true);
        let Self { len, data, less } = self;
        if len < 2 || size_of::<D::Item>() == 0 {
            return;
        }
        // SAFETY: the job's conditions are the kernels'.
        unsafe {
            if const { size_of::<D::Item>() <= LARGEST_STAGED } {
                sort(steps, len, data, None, less, tuning)
            } else {
                by_indices(steps, len, data, |steps, order, second| {
                    sort(steps, len, order, Some(second), compare_at(data, less), tuning)
                })
            }
        }
    }
}

pub(super) fn compare_at<D: Read>(data: D, less: impl Relation<D::Item>) -> impl Fn(usize, usize) -> bool + Plain {
    // SAFETY: a sort compares only its items, which are live indices.
    move |i, j| unsafe { less(data.get(i), data.get(j)) }
}

/// Sorts a few small items on the whole device, and gives `true`. If that does not suit them, or would take scratch that
/// has to be zeroed first, it does nothing.
///
/// # Safety
/// Indices below `len` are live.
pub(super) unsafe fn sort_by_ranks<D: Read + Write, Key: Plain>(
    steps: &mut Recorder<impl Target>,
    len: usize,
    data: D,
    (key, less): (impl Fn(D::Item) -> Key + Plain, impl Relation<Key>),
    fault: KernelFault,
) -> bool {
    let most = rank_sort::MOST_ITEMS.min(RANKED_PER_MULTIPROCESSOR * steps.device.multiprocessors);
    if const { size_of::<D::Item>() <= rank_sort::LARGEST_ITEM && size_of::<Key>() <= rank_sort::LARGEST_ITEM }
        && (FEWEST_RANKED..=most).contains(&len)
        && let Some(words) = steps.already_zeroed(Layout::new::<u32>(), len + 1)
    {
        let (words, fault) = (Address::new(words.cast()), (fault, steps.device.fault_slot));
        // SAFETY: the caller's promise, and the words are zeros.
        unsafe { steps.launch(RankSort { len: len as u32, data, key, less, words, fault }, len.div_ceil(LANES)) };
        return true;
    }
    false
}

/// Sorts at most one tile of items, in one launch and with no scratch.
///
/// # Safety
/// Indices below `len` are live, and `len` is not 0.
pub(super) unsafe fn sort_one_tile<D: Read + Write, T: Tuning>(
    steps: &mut Recorder<impl Target>,
    (len, limit): (usize, impl Limit<StoredLen>),
    data: D,
    less: impl Relation<D::Item>,
    fault: KernelFault,
    tuning: T,
) {
    let stage = SortStage { progress: steps.uninit(0), fault: steps.device.fault_slot, number: 1 };
    // SAFETY: the caller's promise; one block does not use the progress.
    unsafe { limit.launch(steps, SortTiles { len, input: data, output: data, less, stage, fault, tuning }, 1) }
}

/// # Safety
/// The conditions of a `MergeSort` hold, and `second`, if given, is scratch with `len` slots.
unsafe fn sort<D: Read + Write, F: Relation<D::Item>, T: Tuning>(
    steps: &mut Recorder<impl Target>,
    len: usize,
    data: D,
    second: Option<D::Mirror>,
    less: F,
    tuning: T,
) {
    let (tile_len, fault) = (merge_sort::tile_len::<D::Item, T>(), KernelFault::LawlessOrder);
    let tiles = len.div_ceil(tile_len);
    // SAFETY: the caller's promise. A comparator that captures nothing cannot look things up, and so is cheap.
    unsafe {
        if const { size_of::<F>() == 0 } && sort_by_ranks(steps, len, data, (identity, less), fault) {
            return;
        } else if tiles == 1 {
            return sort_one_tile(steps, (len, Whole), data, less, fault, tuning);
        }
    }
    let probes = PROBES.iter().find(|most| tiles <= most.0 * steps.device.multiprocessors).map_or(1, |most| most.1);
    let (scratch, splits) = (steps.second(second, len), steps.uninit(tiles));
    let first = SortStage { progress: steps.zeroed(1), fault: steps.device.fault_slot, number: 1 };
    let passes = tiles.next_power_of_two().ilog2().div_ceil(WAYS.ilog2());
    // SAFETY: each step reads the buffer that the one before wrote, and the last one writes the data.
    unsafe {
        let mut in_scratch = passes % 2 == 1;
        if in_scratch {
            steps.launch(SortTiles { len, input: data, output: scratch, less, stage: first, fault, tuning }, tiles);
        } else {
            steps.launch(SortTiles { len, input: data, output: data, less, stage: first, fault, tuning }, tiles);
        }
        for pass in 0..passes {
            let (tiles, stage) = (WAYS.pow(pass), SortStage { number: 2 + pass, ..first });
            if in_scratch {
                merge_runs(
                    steps,
                    SortedRuns { len, input: scratch, less, tile_len, tiles, splits, probes, stage },
                    data,
                    true,
                    tuning,
                );
            } else {
                merge_runs(
                    steps,
                    SortedRuns { len, input: data, less, tile_len, tiles, splits, probes, stage },
                    scratch,
                    false,
                    tuning,
                );
            }
            in_scratch = !in_scratch;
        }
        let rescue = CopyBack { len, data, scratch, progress: first.progress };
        steps.launch(rescue, rescue.blocks(steps.device.multiprocessors))
    }
}

/// # Safety
/// The input of `runs` holds such runs, and `output` is the sort's other buffer.
unsafe fn merge_runs<R: Read, F: Relation<R::Item>>(
    steps: &mut Recorder<impl Target>,
    runs: SortedRuns<R, F>,
    output: impl Write<Item = R::Item>,
    from_scratch: bool,
    tuning: impl Tuning,
) {
    // SAFETY: the caller's promise, and the first launch finds the splits for the second.
    unsafe {
        steps.launch(runs, runs.blocks());
        steps.launch(MergeRuns { runs, output, from_scratch, tuning }, runs.len.div_ceil(runs.tile_len))
    }
}
