//! The end of a sort that moves items between the data and scratch.

use super::progress::Progress;
use super::shortened::Shorten;
use crate::entry::Kernel;
use crate::range::{Address, Read, StoredLen, Write};
use crate::thread::{self, Shape, Share, intrinsics};

const THREADS: usize = 256;
const BYTES: usize = 64;
const BLOCKS_PER_MULTIPROCESSOR: usize = 32;

/// Copies scratch to the data, if that is where the items are.
#[derive(Clone, Copy)]
pub struct CopyBack<D, S> {
    /// The number of items.
    pub len: usize,
    /// The caller's range.
    pub data: D,
    /// The other buffer.
    pub scratch: S,
    /// The sort's progress.
    pub progress: Address<Progress>,
}

impl<D: Write, S: Read<Item = D::Item>> CopyBack<D, S> {
    const SHAPE: Shape = Shape::wide(S::FOOTPRINT.then(D::FOOTPRINT), BYTES, 16);
    const TILE: usize = THREADS * Self::SHAPE.items();

    /// The size of the grid: small, since it often has nothing to do.
    pub fn blocks(&self, multiprocessors: usize) -> usize {
        self.len.div_ceil(Self::TILE).min(multiprocessors * BLOCKS_PER_MULTIPROCESSOR)
    }
}

// SAFETY: it uses no shared memory.
unsafe impl<D: Write, S: Read<Item = D::Item>> Kernel for CopyBack<D, S> {
    const THREADS: usize = THREADS;

    #[inline]
    unsafe fn run(&self) {
        let (block, blocks) = (intrinsics::block() as usize, intrinsics::blocks() as usize);
        let full_tiles = self.len / Self::TILE;
        // SAFETY: scratch holds every item if the flag says so, and each index belongs to one thread.
        unsafe {
            if (*self.progress.at(0)).in_scratch == 0 {
                return;
            }
            for tile in (block..full_tiles).step_by(blocks) {
                let share = Share::full(Self::SHAPE, tile * Self::TILE);
                let items = self.scratch.load(share);
                self.data.store(share, |k| items.get(k));
            }
            for i in (full_tiles * Self::TILE + block * THREADS + thread::index()..self.len).step_by(blocks * THREADS) {
                self.data.put(i, self.scratch.get(i));
            }
        }
    }
}

// SAFETY: any grid suits any length.
unsafe impl<D: Write, S: Read<Item = D::Item>> Shorten<StoredLen> for CopyBack<D, S> {
    #[inline]
    unsafe fn shorten(&mut self, len: StoredLen) -> bool {
        // SAFETY: the caller's promise.
        self.len = unsafe { len.within(self.len) };
        true
    }
}
