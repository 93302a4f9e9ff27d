//! Short segments of one size. They need no search, so a thread folds a few side by side.

use super::Tuning;
use super::tuning::resident;
use crate::Operator;
use crate::entry::Kernel;
use crate::range::{Read, Write};
use crate::thread::{self, Items, Shape, Share, intrinsics};

tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 64, resident_blocks: 5 });

const MOST_CHUNKS: usize = 4;

/// Writes the fold of `init` and each `size` items, or of as many as are left.
#[derive(Clone, Copy)]
pub struct FoldChunks<R: Read, W, F, T> {
    /// The number of items.
    pub len: usize,
    /// The number in a chunk: not 0.
    pub size: usize,
    /// The items.
    pub input: R,
    /// It has a slot for each chunk.
    pub output: W,
    /// What each fold starts from.
    pub init: R::Item,
    /// The operator.
    pub op: F,
    /// The tuning.
    pub tuning: T,
}

impl<R: Read, W: Write<Item = R::Item>, F: Operator<R::Item>, T: Tuning> FoldChunks<R, W, F, T> {
    /// The run that one load takes, and how many chunks a thread has.
    const SHAPE: Shape = {
        let shape = Shape::wide(R::FOOTPRINT, T::BYTES_PER_THREAD, Shape::MOST_ITEMS);
        Shape { rounds: if R::FOOTPRINT.widest > 0 && shape.rounds >= MOST_CHUNKS { MOST_CHUNKS } else { 1 }, ..shape }
    };
    const TILE: usize = T::THREADS * Self::SHAPE.rounds;

    /// The size of the grid. The first blocks take a tile of whole chunks each, and the rest a chunk for each thread.
    pub fn blocks(&self) -> usize {
        self.tiles() + (self.len.div_ceil(self.size) - self.tiles() * Self::TILE).div_ceil(T::THREADS)
    }

    #[inline]
    fn tiles(&self) -> usize {
        if Self::SHAPE.rounds > 1 { self.len / (self.size * Self::TILE) } else { 0 }
    }

    /// Folds `CHUNKS` chunks of `size` items, from `first` on and a block's threads apart.
    ///
    /// # Safety
    /// Those items are live, and the chunks are this thread's. There are no more than the shape has rounds.
    #[inline]
    unsafe fn fold<const CHUNKS: usize>(&self, first: usize, size: usize) {
        let (run, mut folds, mut at) = (Shape { rounds: 1, ..Self::SHAPE }, Items::new(), 0);
        let start = |k: usize| (first + k * T::THREADS) * self.size;
        // SAFETY: the caller's promise, and the shape was made for the input.
        unsafe {
            (0..CHUNKS).for_each(|k| folds.set(k, self.init));
            // Runs are aligned alike in all chunks only if they divide them.
            while run.width > 1 && self.size & (run.width - 1) == 0 && at + run.width <= size {
                let share = |k| Share::alone(run, start(k) + at);
                let fetched: [_; CHUNKS] = core::array::from_fn(|k| self.input.fetch(share(k)));
                for (k, fetched) in fetched.iter().enumerate() {
                    let items = (0..run.width).map(|slot| self.input.item(fetched, share(k), slot));
                    folds.set(k, items.fold(folds.get(k), self.op));
                }
                at += run.width;
            }
            for at in at..size {
                let items: [_; CHUNKS] = core::array::from_fn(|k| self.input.get(start(k) + at));
                (0..CHUNKS).for_each(|k| folds.set(k, (self.op)(folds.get(k), items[k])));
            }
            (0..CHUNKS).for_each(|k| self.output.put(first + k * T::THREADS, folds.get(k)));
        }
    }
}

// SAFETY: it uses no shared memory.
unsafe impl<R: Read, W: Write<Item = R::Item>, F: Operator<R::Item>, T: Tuning> Kernel for FoldChunks<R, W, F, T> {
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(2 * R::FOOTPRINT.largest);

    #[inline]
    unsafe fn run(&self) {
        let (block, tiles) = (intrinsics::block() as usize, self.tiles());
        // SAFETY: each chunk belongs to one thread, and ends at the length.
        unsafe {
            if const { Self::SHAPE.rounds > 1 } && block < tiles {
                return self.fold::<MOST_CHUNKS>(block * Self::TILE + thread::index(), self.size);
            }
            let chunk = tiles * Self::TILE + (block - tiles) * T::THREADS + thread::index();
            if let Some(left @ 1..) = self.len.checked_sub(chunk.saturating_mul(self.size)) {
                self.fold::<1>(chunk, left.min(self.size));
            }
        }
    }
}
