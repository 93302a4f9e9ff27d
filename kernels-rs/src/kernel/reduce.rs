//! An ordered fold in one launch.

use super::Tuning;
use crate::block::{Shared, arrives_last};
use crate::entry::Kernel;
use crate::range::{Address, Memory, Read, Write};
use crate::thread::words::Words;
use crate::thread::{self, Flagged, Footprint, Items, LANES, Shape, Share, intrinsics, max};
use crate::{Operator, warp};

tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 128, resident_blocks: 4, run_bytes: 16 });

/// Blocks launched for each one that can be resident, so that multiprocessors finish together.
const WAVES: usize = 4;
const MOST_COMPUTED_ITEMS: usize = 8;

/// A closure that looks things up mostly waits for them, so warps serve it better than the registers for more items.
const MOST_LOOKED_UP_ITEMS: usize = 4;
/// The items of a long run.
const LONG_RUN: usize = 16;

/// In lane 0, the fold of one tile of a warp.
///
/// # Safety
/// The whole warp calls it, with a share whose indices are live. Its rounds are a power of two.
#[inline]
pub(super) unsafe fn fold_tile<R: Read>(
    input: &R,
    share: Share,
    op: impl Fn(R::Item, R::Item) -> R::Item + Copy,
) -> Flagged<R::Item> {
    let (Shape { width, rounds }, mut runs, mut fold) = (share.shape, Items::new(), Flagged::none());
    // SAFETY: the whole warp is here. Only slots with an item are read, and they come first in every round.
    unsafe {
        let fetched = input.fetch(share);
        for round in 0..rounds {
            let mut run = Flagged::none();
            for k in round * width..(round + 1) * width {
                run = run.join(Flagged::lazy(share.has(k), || input.item(&fetched, share, k)), op);
            }
            if share.is_full() {
                runs.set(round, run.value().assume_init());
            } else {
                let lanes = share.lanes(round);
                let sum = warp::reduce(run.value(), lanes, op);
                fold = fold.join(Flagged::from_parts(lanes > 0 && thread::lane() == 0, sum), op);
            }
        }
        if share.is_full() {
            fold = Flagged::from_parts(thread::lane() == 0, warp::reduce_rounds(runs, rounds, op));
        }
    }
    fold
}

/// Each warp folds one stretch of the input, and each block its warps. The last block to finish folds the blocks.
#[derive(Clone, Copy)]
pub struct Reduce<R: Read, F, W, T> {
    /// The number of items. With no `init` it is not 0.
    pub len: usize,
    /// The items.
    pub input: R,
    /// What the fold starts with.
    pub init: Option<R::Item>,
    /// The operator.
    pub op: F,
    /// Scratch for one item for each block, unless there is only one.
    pub partials: Memory<R::Item>,
    /// A zeroed word, unless there is only one block.
    pub arrivals: Address<u32>,
    /// Index 0 gets the fold.
    pub result: W,
    /// The tuning.
    pub tuning: T,
}

impl<R: Read, F: Operator<R::Item>, W: Write<Item = R::Item>, T: Tuning> Reduce<R, F, W, T> {
    /// Whether an item costs far more to shuffle than to read. Each lane then folds a long run before lanes meet.
    const HAS_LONG_RUNS: bool = size_of::<R::Item>() > 64 && size_of::<R::Item>() >= 4 * R::FOOTPRINT.stored;
    /// What a thread fetches at once.
    const SHAPE: Shape = {
        let footprint = R::FOOTPRINT;
        let shape = if Self::HAS_LONG_RUNS {
            // Each item is folded as soon as it is made, so a thread holds only what it has fetched.
            let held = Footprint { largest: footprint.stored, ..footprint };
            let most = if Words::<R::Item>::FITS_REGISTERS { 4 } else { 1 };
            Shape { rounds: 1, ..Shape::wide(held, T::BYTES_PER_THREAD, most) }
        } else if footprint.looks_up {
            Shape::of_width(1, footprint, T::BYTES_PER_THREAD, MOST_LOOKED_UP_ITEMS)
        } else if footprint.widest == 0 {
            Shape::of_width(4, footprint, T::BYTES_PER_THREAD, MOST_COMPUTED_ITEMS)
        } else {
            // A thread holds all that it has fetched, but only one item for each run.
            let held = Footprint { largest: max(footprint.stored, footprint.largest / 2), ..footprint };
            // An item that is much larger than its input costs as much more to shuffle, so its runs are longer.
            let is_grown = size_of::<R::Item>() > 16 && size_of::<R::Item>() >= 8 * footprint.stored;
            let shape = Shape::long(
                held,
                T::PARAMETERS.run_bytes * if is_grown { 4 } else { 1 },
                T::BYTES_PER_THREAD,
                Shape::MOST_ITEMS,
            );
            Shape { rounds: thread::min(shape.rounds, Items::<R::Item>::CAPACITY), ..shape }
        };
        Shape { rounds: 1 << shape.rounds.ilog2(), ..shape }
    };
    /// How many times a thread fetches for one full tile.
    const STEPS: usize = if Self::HAS_LONG_RUNS { LONG_RUN / Self::SHAPE.width } else { 1 };
    const PARTIALS_SHAPE: Shape = Shape::of_width(8, Footprint::column::<R::Item>(), 64, 8);
    /// Wide items take more registers, so they get one block fewer. Fewer items take less, so lookups get one more.
    const RESIDENT: usize =
        max(1, T::PARAMETERS.resident_blocks + R::FOOTPRINT.looks_up as usize - (size_of::<R::Item>() > 8) as usize);
    const SUMS: Shared<R::Item> = Shared::alone(T::WARPS);

    /// The size of the grid for `len` items.
    pub fn blocks(len: usize, multiprocessors: usize) -> usize {
        len.div_ceil(T::THREADS * Self::SHAPE.items() * Self::STEPS).clamp(1, multiprocessors * Self::RESIDENT * WAVES)
    }

    /// As [`fold_tile`], for the full tile at `start`, of which each lane takes one long run.
    ///
    /// # Safety
    /// The whole warp calls it. The tile's indices are live, and `shape` suits the input and has one round.
    #[inline]
    unsafe fn fold_long_runs(&self, input: &impl Read<Item = R::Item>, shape: Shape, start: usize) -> Flagged<R::Item> {
        let (first, mut run) = (start + thread::lane() * Self::STEPS * shape.width, Flagged::none());
        // SAFETY: the whole warp is here, and each lane has folded at least one item.
        unsafe {
            for step in 0..intrinsics::opaque(Self::STEPS as u32) as usize {
                let share = Share::alone(shape, first + step * shape.width);
                let fetched = input.fetch(share);
                for k in share.slots() {
                    run = run.join(Flagged::new(true, input.item(&fetched, share, k)), self.op);
                }
            }
            Flagged::from_parts(thread::lane() == 0, warp::reduce(run.value(), LANES, self.op))
        }
    }

    /// In thread 0, the fold of this block's part, if `blocks` blocks share `len` items evenly. It includes a barrier.
    ///
    /// # Safety
    /// The whole block calls it, with a barrier since the last call. Indices below `len` are live and suit `shape`.
    #[inline]
    unsafe fn fold_part(
        &self,
        input: &impl Read<Item = R::Item>,
        shape: Shape,
        len: usize,
        (block, blocks): (usize, usize),
        mostly_full: bool,
    ) -> Flagged<R::Item> {
        let steps = if mostly_full { Self::STEPS } else { 1 };
        let (tile_len, warps) = (LANES * shape.items() * steps, blocks * T::WARPS);
        let tiles = len.div_ceil(tile_len);
        let first_tile = |warp: usize| warp * (tiles / warps) + warp.min(tiles % warps);
        let warp = block * T::WARPS + thread::warp();
        let mut fold = Flagged::none();
        // SAFETY: tiles end at the length. Warps that have a tile come first, and only their sums are read.
        unsafe {
            let (mut start, end) =
                (first_tile(warp).saturating_mul(tile_len), len.min(first_tile(warp + 1).saturating_mul(tile_len)));
            while mostly_full && end.saturating_sub(start) >= tile_len {
                let tile = if Self::HAS_LONG_RUNS {
                    self.fold_long_runs(input, shape, start)
                } else {
                    fold_tile(input, Share::of_warp(shape, start), self.op)
                };
                fold = fold.join(tile, self.op);
                start += tile_len;
            }
            let short = if mostly_full { shape.short() } else { shape };
            while start < end {
                let count = (end - start).min(LANES * short.items());
                fold = fold.join(fold_tile(input, Share::of_warp(short, start).truncated(count), self.op), self.op);
                start += count;
            }
            if thread::lane() == 0 {
                Self::SUMS.write(thread::warp(), fold.value());
            }
            intrinsics::barrier();
            if thread::index() == 0 {
                for other in 1..T::WARPS.min(tiles.saturating_sub(warp)) {
                    fold = fold.join(Flagged::new(true, Self::SUMS.get(other)), self.op);
                }
            }
        }
        fold
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<R: Read, F: Operator<R::Item>, W: Write<Item = R::Item>, T: Tuning> Kernel for Reduce<R, F, W, T> {
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = if super::tuning::is_small(R::FOOTPRINT.largest) { Self::RESIDENT } else { 1 };
    const SHARED_BYTES: usize = Self::SUMS.end();

    #[inline]
    unsafe fn run(&self) {
        let (block, blocks) = (intrinsics::block() as usize, intrinsics::blocks() as usize);
        // rustc would give the first thread its own copy of a barrier that lies between two tests of one flag.
        let leads = || thread::index() == 0;
        // SAFETY: the last block sees every partial, since each was written before its block arrived.
        unsafe {
            let mut fold = self.fold_part(&self.input, Self::SHAPE, self.len, (block, blocks), true);
            if blocks > 1 {
                if leads()
                    && let Some(sum) = fold.kept()
                {
                    self.partials.put(block, sum);
                }
                if !intrinsics::barrier_any(leads() && arrives_last(self.arrivals.at(0))) {
                    return;
                }
                // A grid has no more blocks than full tiles of a block, rounded up, so every block had items.
                fold = self.fold_part(&self.partials, Self::PARTIALS_SHAPE, blocks, (0, 1), false);
            }
            if leads()
                && let Some(total) = Flagged::from(self.init).join(fold, self.op).kept()
            {
                self.result.put(0, total);
            }
        }
    }
}
