//! A stable merge sort: each tile is sorted, and then runs are merged in pairs until one is left.

use super::copy_back::Step;
use super::tuning::resident;
use super::{Tile, Tuning, splits};
use crate::Plain;
use crate::block::{Sorter, Span};
use crate::entry::Kernel;
use crate::fault::Fault;
use crate::range::{Address, Read, Write};
use crate::thread::path::Path;
use crate::thread::{self, intrinsics};

/// The default tuning.
pub type Default = Tile<256, 92, 4>;
/// The tuning for input that is one tile, where only the time of one block counts.
pub type OneTile = Tile<512, 88, 1>;

const fn sorter<I: Copy, T: Tuning>() -> Sorter<I> {
    Sorter::new(T::THREADS, T::BYTES)
}

/// Items of type `I` in a tile. [`SortTiles`] and [`MergeRuns`] have a block for each tile.
pub const fn tile_len<I: Copy, T: Tuning>() -> usize {
    sorter::<I, T>().tile.capacity()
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
    pub step: Step,
    /// What to report if `less` is no order.
    pub fault: Fault,
    /// The tuning.
    pub tuning: T,
}

impl<R: Read, W: Write<Item = R::Item>, F: Fn(R::Item, R::Item) -> bool + Plain, T: Tuning> Kernel
    for SortTiles<R, W, F, T>
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(size_of::<R::Item>());
    const SHARED_BYTES: usize = sorter::<R::Item, T>().end();

    #[inline]
    unsafe fn run(&self) {
        let sorter = const { sorter::<R::Item, T>() };
        let start = intrinsics::block() as usize * sorter.tile.capacity();
        let count = sorter.tile.capacity().min(self.len - start) as u32;
        // SAFETY: the tile is cut at the length, and is only written if it still has all its items.
        unsafe {
            sorter.tile.fill(&self.input, &self.input, Span { left: start, right: 0, left_len: count, len: count });
            intrinsics::barrier();
            if !intrinsics::barrier_any(sorter.sort(count, self.less)) {
                sorter.tile.drain(&self.output, start, count);
            } else if intrinsics::blocks() > 1 {
                self.step.fail(self.fault, false);
            } else {
                intrinsics::store_u32(self.step.fault.at(0), self.fault as u32);
            }
        }
    }
}

/// Sorted runs of equal length, but for the last, which one step merges in pairs.
#[derive(Clone, Copy)]
pub struct Runs<R, F> {
    /// The number of items.
    pub len: usize,
    /// The runs.
    pub input: R,
    /// The order.
    pub less: F,
    /// Items in a tile.
    pub tile_len: usize,
    /// Tiles in a run: a power of two.
    pub tiles: usize,
    /// Scratch with a slot for each tile: how many items before it in its pair of runs come from the left one.
    pub splits: Address<usize>,
    /// This step.
    pub step: Step,
}

impl<R, F> Runs<R, F> {
    /// Where the pair of runs that holds `tile` starts, and the lengths of its two runs.
    #[inline]
    fn pair(&self, tile: usize) -> (usize, usize, usize) {
        let (start, run) = ((tile & !(2 * self.tiles - 1)) * self.tile_len, self.tiles * self.tile_len);
        let left_len = run.min(self.len - start);
        (start, left_len, run.min(self.len - start - left_len))
    }

    /// The size of the grid that finds the splits.
    pub fn blocks(&self) -> usize {
        self.len.div_ceil(self.tile_len).div_ceil(splits::THREADS)
    }
}

/// As a kernel, each thread finds the split of one tile.
impl<R: Read, F: Fn(R::Item, R::Item) -> bool + Plain> Kernel for Runs<R, F> {
    const THREADS: usize = splits::THREADS;

    #[inline]
    unsafe fn run(&self) {
        let tile = intrinsics::block() as usize * splits::THREADS + thread::index();
        // SAFETY: the input holds items unless the step is cancelled, and a path stays inside its pair of runs.
        unsafe {
            if tile * self.tile_len >= self.len {
                return;
            }
            // The merge loads its splits before it learns that it is cancelled.
            if self.step.is_cancelled() {
                return self.splits.at(tile).write(0);
            }
            let (start, left_len, right_len) = self.pair(tile);
            let from = |first: usize| move |i| self.input.get(first + i);
            let path = Path { left: from(start), left_len, right: from(start + left_len), right_len, less: self.less };
            self.splits.at(tile).write(path.merge_split_by(tile * self.tile_len - start, self.tile_len));
        }
    }
}

/// Merges each pair of runs.
#[derive(Clone, Copy)]
pub struct MergeRuns<R, W, F, T> {
    /// The input, with its splits found.
    pub runs: Runs<R, F>,
    /// The other buffer.
    pub output: W,
    /// Whether the input is scratch.
    pub from_scratch: bool,
    /// The tuning.
    pub tuning: T,
}

impl<R: Read, W: Write<Item = R::Item>, F: Fn(R::Item, R::Item) -> bool + Plain, T: Tuning> Kernel
    for MergeRuns<R, W, F, T>
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(size_of::<R::Item>());
    const SHARED_BYTES: usize = sorter::<R::Item, T>().end();

    #[inline]
    unsafe fn run(&self) {
        let (runs, tile, sorter) = (&self.runs, intrinsics::block() as usize, const { sorter::<R::Item, T>() });
        let (start, left_len, right_len) = runs.pair(tile);
        let from = tile * sorter.tile.capacity() - start;
        let to = (left_len + right_len).min(from + sorter.tile.capacity());
        // SAFETY: the splits were written for this step. The span's items are live either way.
        unsafe {
            let left_from = runs.splits.at(tile).read();
            let left_to = if to == left_len + right_len { left_len } else { runs.splits.at(tile + 1).read() };
            if runs.step.is_cancelled() {
                return;
            }
            let cut = |diagonal: usize, left: usize| (start + left, start + left_len + diagonal - left);
            let span = Span::between(cut(from, left_from), cut(to, left_to), to - from);
            sorter.tile.fill(&runs.input, &runs.input, span);
            intrinsics::barrier();
            let lost = sorter.merge::<true>(0, span.left_len, span.len, runs.less);
            if lost || left_from + span.left_len as usize != left_to {
                runs.step.fail(Fault::LawlessOrder, self.from_scratch);
            }
            sorter.tile.drain(&self.output, start + from, span.len);
        }
    }
}
