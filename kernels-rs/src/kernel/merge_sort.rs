//! A stable merge sort: each tile is sorted, and then runs are merged, four at a time, until one is left.

use super::progress::SortStage;
use super::shortened::Shorten;
use super::tuning::{merged_bytes, merged_resident};
use super::{Tuning, splits};
use crate::Relation;
use crate::block::{Sorter, Span};
use crate::entry::Kernel;
use crate::fault::KernelFault;
use crate::range::{Address, Read, StoredLen, Write};
use crate::thread::{self, LANES, intrinsics};
use crate::warp::{WAYS, split_runs};
use core::array::from_fn;

tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 100, resident_blocks: 5 });
// For input that is one tile, where only the time of one block counts.
tuning!(pub OneTile { threads: 512, bytes_per_thread: 88, resident_blocks: 1, spreads_short_inputs: true });

const fn sorter<I: Copy, T: Tuning>() -> Sorter<I> {
    Sorter::new(T::THREADS, merged_bytes::<T, I>())
}

/// Items of type `I` in a tile. [`SortTiles`] and [`MergeRuns`] have a block for each tile.
///
/// It leaves a thread to spare, which two merges side by side need, and keeps tiles aligned.
pub const fn tile_len<I: Copy, T: Tuning>() -> usize {
    sorter::<I, T>().tile.capacity() - LANES
}

/// Sorts each tile.
#[derive(Clone, Copy)]
pub struct SortTiles<R, W, F, T> {
    /// The number of items: not 0.
    pub len: usize,
    /// The caller's data.
    pub input: R,
    /// The data again, or scratch.
    pub output: W,
    /// The order.
    pub less: F,
    /// The first step. If there is only one tile, its progress is not used.
    pub stage: SortStage,
    /// What to report if `less` is no order.
    pub fault: KernelFault,
    /// The tuning.
    pub tuning: T,
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<R: Read, W: Write<Item = R::Item>, F: Relation<R::Item>, T: Tuning> Kernel for SortTiles<R, W, F, T> {
    const THREADS: usize = T::THREADS;
    /// Fewer than for a merge, since a thread also needs registers to test each item against the count.
    const RESIDENT_BLOCKS: usize = thread::min(4, merged_resident::<T, R::Item>());
    const SHARED_BYTES: usize = sorter::<R::Item, T>().layout.bytes;

    #[inline]
    unsafe fn run(&self) {
        let (sorter, tile_len) = const { (sorter::<R::Item, T>(), tile_len::<R::Item, T>()) };
        let start = intrinsics::block() as usize * tile_len;
        let count = tile_len.min(self.len - start) as u32;
        // SAFETY: the tile ends at the length, and is only written if it still has all its items.
        unsafe {
            sorter.tile.fill(&self.input, &self.input, Span { left: start, right: 0, left_len: count, len: count });
            intrinsics::barrier();
            if !intrinsics::barrier_any(
                sorter.for_count(count, T::PARAMETERS.spreads_short_inputs).sort(count, self.less),
            ) {
                sorter.tile.drain(&self.output, start, count);
            } else if intrinsics::blocks() > 1 {
                self.stage.fail(self.fault, false);
            } else {
                intrinsics::store_u32(self.stage.fault.at(0), self.fault as u32);
            }
        }
    }
}

/// Sorted runs of equal length, but for the last, which one step merges in groups of four.
#[derive(Clone, Copy)]
pub struct SortedRuns<R, F> {
    /// The number of items.
    pub len: usize,
    /// The runs.
    pub input: R,
    /// The order.
    pub less: F,
    /// Items in a tile.
    pub tile_len: usize,
    /// Tiles in a run: a power of four.
    pub tiles: usize,
    /// Scratch with a slot for each tile: the index in each run of its group at which it starts.
    pub splits: Address<[usize; WAYS]>,
    /// The lanes that search each run: 1, 2 or 4.
    pub probes: u32,
    /// This step.
    pub stage: SortStage,
}

impl<R, F> SortedRuns<R, F> {
    /// Where run `way` starts in the group that holds `tile`. Runs past the length are empty.
    #[inline]
    fn bound(&self, tile: usize, way: usize) -> usize {
        self.len.min(((tile & !(WAYS * self.tiles - 1)) + way * self.tiles) * self.tile_len)
    }

    /// The size of the grid that finds the splits.
    pub fn blocks(&self) -> usize {
        self.len.div_ceil(self.tile_len).div_ceil(splits::THREADS / WAYS / self.probes as usize)
    }
}

/// As a kernel, each few threads find the split of one tile in one run.
// SAFETY: it uses no shared memory.
unsafe impl<R: Read, F: Relation<R::Item>> Kernel for SortedRuns<R, F> {
    const THREADS: usize = splits::THREADS;

    #[inline]
    unsafe fn run(&self) {
        let run = (intrinsics::block() as usize * splits::THREADS + thread::index()) >> self.probes.trailing_zeros();
        let (tile, way) = (run / WAYS, run % WAYS);
        let (start, is_live) = (tile * self.tile_len, tile * self.tile_len < self.len);
        // SAFETY: the whole warp is here. The input holds items unless the step is cancelled, and then none is read.
        unsafe {
            let count = if is_live && !self.stage.is_cancelled() { start - self.bound(tile, 0) } else { 0 };
            let run = self.bound(tile, way)..self.bound(tile, way + 1);
            let split = split_runs(run, (count, self.probes), |i| self.input.get(i), self.less);
            if is_live && thread::lane() as u32 & (self.probes - 1) == 0 {
                self.splits.at(tile).cast::<usize>().add(way).write(split);
            }
        }
    }
}

/// Merges each group of runs.
#[derive(Clone, Copy)]
pub struct MergeRuns<R, W, F, T> {
    /// The input, with its splits found.
    pub runs: SortedRuns<R, F>,
    /// The other buffer.
    pub output: W,
    /// Whether the input is scratch.
    pub from_scratch: bool,
    /// The tuning.
    pub tuning: T,
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<R: Read, W: Write<Item = R::Item>, F: Relation<R::Item>, T: Tuning> Kernel for MergeRuns<R, W, F, T> {
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = merged_resident::<T, R::Item>();
    const SHARED_BYTES: usize = sorter::<R::Item, T>().layout.bytes;

    #[inline]
    unsafe fn run(&self) {
        let (runs, sorter, tile_len) = (&self.runs, const { sorter::<R::Item, T>() }, tile_len::<R::Item, T>());
        // Steps go through the data forwards and backwards in turn, so each starts with what the last left in cache.
        let block = intrinsics::block();
        let tile = if runs.stage.number.is_multiple_of(2) { intrinsics::blocks() - 1 - block } else { block } as usize;
        let (start, group_ends): (_, [_; WAYS]) = (tile * tile_len, from_fn(|way| runs.bound(tile, way + 1)));
        // SAFETY: the splits were written for this step. If they are in order, their parts add up to the tile.
        unsafe {
            let from = runs.splits.at(tile).read();
            let to =
                if start + tile_len >= group_ends[WAYS - 1] { group_ends } else { runs.splits.at(tile + 1).read() };
            if runs.stage.is_cancelled() {
                return;
            }
            let (mut ends, mut len, mut lost) = ([0; WAYS], 0u32, false);
            for way in 0..WAYS {
                len = len.wrapping_add(to[way].wrapping_sub(from[way]) as u32);
                (ends[way], lost) = (len, lost | (to[way] < from[way]));
            }
            if !lost {
                sorter.tile.fill_parts(&runs.input, from, ends);
                intrinsics::barrier();
                lost = sorter.merge_four(ends, runs.less);
                sorter.tile.drain(&self.output, start, len);
            }
            if lost {
                runs.stage.fail(KernelFault::LawlessOrder, self.from_scratch);
            }
        }
    }
}

// SAFETY: it is only shortened where the grid is one block.
unsafe impl<R, W, F, T> Shorten<StoredLen> for SortTiles<R, W, F, T>
where
    Self: Kernel,
{
    #[inline]
    unsafe fn shorten(&mut self, len: StoredLen) -> bool {
        // SAFETY: the caller's promise.
        self.len = unsafe { len.within(self.len) };
        self.len > 0
    }
}
