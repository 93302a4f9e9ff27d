//! A stable merge, by merge path.

use super::shortened::Shorten;
use super::splits::Splits;
use super::tuning::{merged_bytes, merged_resident};
use super::{Sides, Tuning};
use crate::Relation;
use crate::block::{MergeTile, SharedLayout};
use crate::entry::Kernel;
use crate::range::{Read, StoredLen, Write};
use crate::thread::intrinsics;

tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 96, resident_blocks: 5 });

/// Each block merges one tile in shared memory.
#[derive(Clone, Copy)]
pub struct Merge<A, B, F, W, T> {
    /// The input: not empty.
    pub sides: Sides<A, B, F>,
    /// The splits between tiles, not balanced.
    pub splits: Splits,
    /// The number of tiles.
    pub tiles: u32,
    /// Room for both sides.
    pub output: W,
    /// The tuning.
    pub tuning: T,
}

impl<A, B, F, W: Write, T: Tuning> Merge<A, B, F, W, T> {
    const TILE: MergeTile<W::Item> =
        MergeTile::new(&mut SharedLayout::empty(), T::THREADS, merged_bytes::<T, W::Item>());
    /// Items in a tile. The grid has a block for each tile.
    pub const TILE_LEN: usize = Self::TILE.capacity();
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<A: Read<Item = W::Item>, B: Read<Item = W::Item>, F: Relation<W::Item>, W: Write, T: Tuning> Kernel
    for Merge<A, B, F, W, T>
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = merged_resident::<T, W::Item>();
    const SHARED_BYTES: usize = Self::TILE.slots.end();

    #[inline]
    unsafe fn run(&self) {
        let (sides, tile) = (&self.sides, intrinsics::block() as usize);
        let start = tile * Self::TILE_LEN;
        let count = Self::TILE_LEN.min(sides.total() - start);
        // SAFETY: the span has `count` live items, and barriers part the steps.
        unsafe {
            let span = self.splits.span(tile, self.tiles as usize, (sides.left_len, sides.right_len), count);
            self.splits.prefetch(tile, self.tiles as usize);
            Self::TILE.fill(&sides.left, &sides.right, span);
            intrinsics::barrier();
            let (merged, _) = Self::TILE.merge::<true>(Self::TILE.first(), 0, span.left_len, span.len, sides.less);
            intrinsics::barrier();
            Self::TILE.put_back(&merged);
            Self::TILE.drain(&self.output, start, span.len);
        }
    }
}

// SAFETY: a block goes on for each tile of the new total.
unsafe impl<A: Read<Item = W::Item>, B: Read<Item = W::Item>, F: Relation<W::Item>, W: Write, T: Tuning>
    Shorten<[StoredLen; 2]> for Merge<A, B, F, W, T>
{
    #[inline]
    unsafe fn shorten(&mut self, len: [StoredLen; 2]) -> bool {
        // SAFETY: the caller's promise.
        unsafe { self.sides.shorten(len) };
        self.tiles = self.sides.total().div_ceil(Self::TILE_LEN) as u32;
        intrinsics::block() < self.tiles
    }
}
