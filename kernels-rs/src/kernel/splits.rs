//! Splits two sorted ranges into tiles, for a merge or a set operation.

use super::shortened::Shorten;
use crate::Relation;
use crate::block::Span;
use crate::entry::Kernel;
use crate::range::{Address, Read, StoredLen};
use crate::thread::path::Path;
use crate::thread::{self, intrinsics};

/// Small blocks spread the searches, which are all latency, over the multiprocessors.
pub(super) const THREADS: usize = 64;

/// Two ranges that should be sorted by `less`. The sum of their lengths fits a `usize`.
#[derive(Clone, Copy)]
pub struct Sides<A, B, F> {
    /// The range whose items come first among equals.
    pub left: A,
    /// Its length.
    pub left_len: usize,
    /// The other range.
    pub right: B,
    /// Its length.
    pub right_len: usize,
    /// The order.
    pub less: F,
}

impl<A, B, F> Sides<A, B, F> {
    /// Cuts the sides down to these lengths.
    ///
    /// # Safety
    /// The lengths are live, and nothing writes them meanwhile.
    #[inline]
    pub unsafe fn shorten(&mut self, [left, right]: [StoredLen; 2]) {
        // SAFETY: the caller's promise.
        (self.left_len, self.right_len) = unsafe { (left.within(self.left_len), right.within(self.right_len)) };
    }
}

impl<A: Read, B: Read<Item = A::Item>, F: Relation<A::Item>> Sides<A, B, F> {
    /// The length of both sides together.
    #[inline]
    pub fn total(&self) -> usize {
        self.left_len + self.right_len
    }

    /// The two sides, for searching.
    ///
    /// # Safety
    /// Indices below the lengths stay live while the path is used.
    #[inline]
    pub unsafe fn path(&self) -> Path<usize, impl Fn(usize) -> A::Item, impl Fn(usize) -> A::Item, F> {
        let Self { left_len, right_len, less, .. } = *self;
        // SAFETY: a path stays below its lengths.
        let (left, right) = (|i| unsafe { self.left.get(i) }, |i| unsafe { self.right.get(i) });
        Path { left, left_len, right, right_len, less }
    }
}

/// How many items of each side come before a tile.
pub type Split = (usize, usize);

/// The splits between tiles. Those at the two ends are known, and not stored.
#[derive(Clone, Copy)]
pub struct Splits(pub Address<Split>);

impl Splits {
    /// Prefetches the splits of a tile some way after this one.
    ///
    /// # Safety
    /// There are splits for this many tiles.
    #[inline]
    pub unsafe fn prefetch(self, tile: usize, tiles: usize) {
        const AHEAD: usize = 1024;
        if thread::index() == 0 && tile + AHEAD + 1 < tiles {
            // SAFETY: there is a split after each tile but the last.
            unsafe { intrinsics::prefetch(self.0.at(tile + AHEAD).cast()) }
        }
    }

    /// The items of a tile.
    ///
    /// # Safety
    /// [`FindSplits`] made the splits for these lengths and this many tiles. `most` is the length of a tile, plus one
    /// if the splits are balanced.
    #[inline]
    pub unsafe fn span(self, tile: usize, tiles: usize, lengths: Split, most: usize) -> Span {
        let is_last = tile + 1 == tiles;
        // SAFETY: there is a split after each tile but the last.
        unsafe {
            let from = if tile == 0 { (0, 0) } else { self.0.at(tile - 1).read() };
            let to = if is_last { lengths } else { self.0.at(tile).read() };
            // Splits that are out of order must not make the tiles longer in all than the input.
            Span::between(from, to, most.min((to.0 + to.1) - (from.0 + from.1)))
        }
    }
}

/// Each thread finds one split.
#[derive(Clone, Copy)]
pub struct FindSplits<A, B, F, const BALANCED: bool> {
    /// The input.
    pub sides: Sides<A, B, F>,
    /// Items in a tile. If `BALANCED`, a split may lie one item later, to keep a pair of equal items together.
    pub tile_len: usize,
    /// Scratch for one split less than there are tiles.
    pub splits: Splits,
}

impl<A, B, F, const BALANCED: bool> FindSplits<A, B, F, BALANCED> {
    /// The size of the grid.
    pub fn blocks(tiles: usize) -> usize {
        (tiles - 1).div_ceil(THREADS)
    }
}

// SAFETY: it uses no shared memory.
unsafe impl<A: Read, B: Read<Item = A::Item>, F: Relation<A::Item>, const BALANCED: bool> Kernel
    for FindSplits<A, B, F, BALANCED>
{
    const THREADS: usize = THREADS;

    #[inline]
    unsafe fn run(&self) {
        let split = intrinsics::block() as usize * THREADS + thread::index();
        let diagonal = (split + 1).saturating_mul(self.tile_len);
        if diagonal < self.sides.total() {
            // SAFETY: the sides are live, and the slot is this thread's.
            unsafe {
                let path = self.sides.path();
                let left = path.merge_split_by(diagonal, self.tile_len);
                let slot = self.splits.0.at(split);
                slot.write(if BALANCED { path.balance(diagonal, left) } else { (left, diagonal - left) });
            }
        }
    }
}

// SAFETY: a thread past the total has no split to find.
unsafe impl<A: Read, B: Read<Item = A::Item>, F: Relation<A::Item>, const BALANCED: bool> Shorten<[StoredLen; 2]>
    for FindSplits<A, B, F, BALANCED>
{
    #[inline]
    unsafe fn shorten(&mut self, len: [StoredLen; 2]) -> bool {
        // SAFETY: the caller's promise.
        unsafe { self.sides.shorten(len) };
        true
    }
}
