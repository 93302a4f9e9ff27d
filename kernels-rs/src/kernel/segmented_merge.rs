//! The passes of a segmented sort that merge the parts of segments that cross tiles.
//!
//! All such segments finish in the last pass, which writes the data. So one with an odd number of passes to go is in
//! scratch. A tile has at most two parts, and each has a block.

use super::progress::SortStage;
use super::segmented_sort::{Part, SegmentTiling, sorter};
use super::tuning::resident;
use super::{Tuning, splits};
use crate::Relation;
use crate::block::Span;
use crate::entry::Kernel;
use crate::fault::KernelFault;
use crate::integer::Integer;
use crate::range::{Address, Read, Write};
use crate::thread::path::Path;
use crate::thread::{self, intrinsics};

/// One pass. As a kernel, each thread finds the split of one tile.
#[derive(Clone, Copy)]
pub struct MergePass<O, R, F> {
    /// The tiles, whose boundaries do not snap.
    pub tiling: SegmentTiling<O>,
    /// The buffer that holds the segments which take part.
    pub input: R,
    /// The order.
    pub less: F,
    /// The passes to go, with this one.
    pub to_go: u32,
    /// Scratch with a slot for each tile: how many items before it in its pair of runs come from the left one.
    pub splits: Address<usize>,
    /// This step.
    pub stage: SortStage,
}

impl<O: Read<Item: Integer>, R, F> MergePass<O, R, F> {
    /// The size of the grid that finds the splits.
    #[inline]
    pub fn blocks(&self) -> usize {
        self.tiling.tiles().div_ceil(splits::THREADS)
    }

    /// Where the pair of runs that holds a part of `tile` starts, meets and ends, if its segment is in this pass.
    #[inline]
    fn pair(&self, tile: usize, part: &Part) -> Option<(usize, usize, usize)> {
        let (stride, tiles_in_run) = (self.tiling.stride, 1usize << part.passes.checked_sub(self.to_go)?);
        let leader = tile - ((tile - part.segment.start / stride) & (2 * tiles_in_run - 1));
        let bound =
            |runs: usize| ((leader + runs * tiles_in_run) * stride).max(part.segment.start).min(part.segment.end);
        Some((bound(0), bound(1), bound(2)))
    }
}

// SAFETY: it uses no shared memory.
unsafe impl<O: Read<Item: Integer>, R: Read, F: Relation<R::Item>> Kernel for MergePass<O, R, F> {
    const THREADS: usize = splits::THREADS;

    #[inline]
    unsafe fn run(&self) {
        let tile = intrinsics::block() as usize * splits::THREADS + thread::index();
        // SAFETY: the input holds the segment unless the step is cancelled, and a path stays inside its pair of runs.
        unsafe {
            if tile * self.tiling.stride < self.tiling.offsets.len
                && !self.stage.is_cancelled()
                && let Some(part) = self.tiling.part(tile, false)
                && let Some((start, middle, end)) = self.pair(tile, &part)
            {
                let from = |first: usize| move |i| self.input.get(first + i);
                let (left_len, right_len) = (middle - start, end - middle);
                let path = Path { left: from(start), left_len, right: from(middle), right_len, less: self.less };
                self.splits.at(tile).write(path.merge_split(part.positions.start - start));
            }
        }
    }
}

/// Merges each pair of runs. Any grid will do, up to two blocks for each tile.
#[derive(Clone, Copy)]
pub struct MergeParts<O, R, W, F, T> {
    /// The input, with its splits found.
    pub pass: MergePass<O, R, F>,
    /// The other buffer.
    pub output: W,
    /// The tuning.
    pub tuning: T,
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<O: Read<Item: Integer>, R: Read, W: Write<Item = R::Item>, F: Relation<R::Item>, T: Tuning> Kernel
    for MergeParts<O, R, W, F, T>
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(size_of::<R::Item>());
    const SHARED_BYTES: usize = sorter::<R::Item, T>().sorter.layout.bytes;

    #[inline]
    unsafe fn run(&self) {
        let mut side = intrinsics::block() as usize;
        loop {
            // SAFETY: each side of a tile is one block's, and the barrier parts its uses of shared memory.
            unsafe {
                self.merge(side);
                side += intrinsics::blocks() as usize;
                if side / 2 * self.pass.tiling.stride >= self.pass.tiling.offsets.len {
                    return;
                }
                intrinsics::barrier();
            }
        }
    }
}

impl<O: Read<Item: Integer>, R: Read, W: Write<Item = R::Item>, F: Relation<R::Item>, T: Tuning>
    MergeParts<O, R, W, F, T>
{
    /// Merges the part on one side of a tile, if that is in this pass.
    ///
    /// # Safety
    /// The whole block calls it, and no other with this side, which is below twice the number of tiles.
    #[inline]
    unsafe fn merge(&self, side: usize) {
        let (pass, sorter) = (&self.pass, const { sorter::<R::Item, T>().sorter });
        let tile = side / 2;
        // SAFETY: the split at a boundary inside a pair was found for this step, and the span's items lie in that pair.
        unsafe {
            if !pass.stage.is_cancelled()
                && let Some(part) = pass.tiling.part(tile, side % 2 == 1)
                && let Some((start, middle, end)) = pass.pair(tile, &part)
            {
                let (from, to) = (part.positions.start, part.positions.end);
                let left_from = if from == start { 0 } else { pass.splits.at(tile).read() };
                let left_to = if to == end { middle - start } else { pass.splits.at(tile + 1).read() };
                let split = |position: usize, left: usize| (start + left, middle + (position - start - left));
                let span = Span::between(split(from, left_from), split(to, left_to), to - from);
                sorter.tile.fill(&pass.input, &pass.input, span);
                intrinsics::barrier();
                let lost = sorter.merge::<true>(0, span.left_len, span.len, pass.less);
                if lost || left_from + span.left_len as usize != left_to {
                    pass.stage.fail(KernelFault::LawlessOrder, pass.to_go % 2 == 1);
                }
                sorter.tile.drain(&self.output, from, span.len);
            }
        }
    }
}

/// If a pass failed, copies the segments that were then in scratch to the data. Any grid will do.
#[derive(Clone, Copy)]
pub struct Rescue<O, D: Write> {
    /// The tiles, whose boundaries do not snap.
    pub tiling: SegmentTiling<O>,
    /// The caller's range.
    pub data: D,
    /// The other buffer.
    pub scratch: D::Mirror,
    /// The step after the last pass.
    pub stage: SortStage,
}

// SAFETY: it uses no shared memory.
unsafe impl<O: Read<Item: Integer>, D: Write> Kernel for Rescue<O, D> {
    const THREADS: usize = 256;

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: the buffer that the failed pass would have read holds each segment, and each index has one thread.
        unsafe {
            // The sort of the tiles, which is step 1, leaves every item in the data.
            let Some(failed) = self.stage.failure().filter(|&number| number > 1) else { return };
            let (to_go, blocks) = (self.stage.number - failed, intrinsics::blocks() as usize);
            for side in (intrinsics::block() as usize..2 * self.tiling.tiles()).step_by(blocks) {
                let part = self.tiling.part(side / 2, side % 2 == 1);
                if let Some(part) = part.filter(|part| part.passes.min(to_go) % 2 == 1) {
                    for i in (part.positions.start + thread::index()..part.positions.end).step_by(Self::THREADS) {
                        self.data.put(i, self.scratch.get(i));
                    }
                }
            }
        }
    }
}
