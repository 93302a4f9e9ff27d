//! Operations on sorted multisets in one pass, by balanced path and decoupled look-back.

use super::shortened::Shorten;
use super::splits::Splits;
use super::tuning::resident;
use super::{Sides, Tuning};
use crate::block::{LookBack, MergeTile, Outlet, PipelineShared, SharedLayout, Span, sum_warps};
use crate::entry::Kernel;
use crate::range::{Read, StoredLen, Write};
use crate::thread::intrinsics::opaque_flag;
use crate::thread::{self, Flagged, Items, intrinsics};
use crate::{Plain, Relation, warp};
use core::mem::MaybeUninit;

tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 96, resident_blocks: 4 });

/// Which items a set operation keeps. Equal items of the two sides pair off in order, as in C++.
pub trait SetRule: Plain {
    /// Items of the left side that have no partner.
    const LEFT_ONLY: bool;
    /// Items of the right side that have no partner.
    const RIGHT_ONLY: bool;
    /// The left item of each pair.
    const PAIRED: bool;
}

/// A [`SetRule`] by its three answers.
#[derive(Clone, Copy)]
pub struct Keep<const LEFT_ONLY: bool, const RIGHT_ONLY: bool, const PAIRED: bool>;

impl<const L: bool, const R: bool, const P: bool> SetRule for Keep<L, R, P> {
    const LEFT_ONLY: bool = L;
    const RIGHT_ONLY: bool = R;
    const PAIRED: bool = P;
}

/// Each block walks one tile in shared memory, and then compacts what it keeps.
#[derive(Clone, Copy)]
pub struct SetOperation<A, B, F, W, C, K, T> {
    /// The input.
    pub sides: Sides<A, B, F>,
    /// The splits between tiles, balanced.
    pub splits: Splits,
    /// Where kept items go.
    pub outlet: Outlet<W>,
    /// Made for the tiles that the splits part.
    pub look_back: LookBack<usize>,
    /// Index 0 gets the number of kept items.
    pub count: C,
    /// Which items are kept.
    pub rule: K,
    /// The tuning.
    pub tuning: T,
}

impl<A: Read<Item = W::Item>, B: Read<Item = W::Item>, F: Relation<W::Item>, W: Write, C, K: SetRule, T: Tuning>
    SetOperation<A, B, F, W, C, K, T>
{
    /// Items of 8 bytes gain more from a longer walk than they lose with the cache that it takes.
    const BYTES: usize = if size_of::<W::Item>() == 8 { T::BYTES_PER_THREAD + 8 } else { T::BYTES_PER_THREAD };
    /// The size of a tile. Its slots are replaced by those of a side.
    const TILE: MergeTile<W::Item> = MergeTile::new(&mut SharedLayout::empty(), T::THREADS, Self::BYTES);
    /// What a tile keeps is parked where its input was.
    const SHARED: PipelineShared<usize, u32, W::Item> = PipelineShared::new(T::WARPS, Self::TILE.slots.len());
    /// Items in a tile, leaving a slot for the one that completes a pair.
    pub const TILE_LEN: usize = Self::TILE.capacity() - 1;

    /// The size of the grid.
    pub fn blocks(&self, multiprocessors: usize) -> usize {
        self.look_back.blocks(multiprocessors * T::PARAMETERS.resident_blocks, true)
    }

    /// Walks this thread's stretch of the tile. Gives the item of each step, and a bit for each one that is kept.
    ///
    /// # Safety
    /// The whole block calls it, a barrier after it filled the tile with this span.
    #[inline]
    unsafe fn walk(&self, tile: MergeTile<W::Item>, span: Span) -> (Items<MaybeUninit<W::Item>>, u32) {
        let (less, middle, end) = (self.sides.less, span.left_len, span.len);
        let (diagonal, mut items, mut kept) = (tile.first().min(end), Items::new(), 0);
        // SAFETY: `less` only sees items inside the runs, and only such items are kept. The slack covers a left
        // position that runs on.
        unsafe {
            let path = tile.path(0, middle, end, less);
            let (left, right) = path.balance(diagonal, path.merge_split(diagonal));
            // Each step passes one item. The step after the left item of a pair passes its partner.
            let mut owed = left + right > diagonal;
            let mut at = tile.cursor(left, middle + diagonal - left, middle, end);
            let is_far = tile.is_far_from_ends(&at);
            let mut walk = |is_far: bool| {
                for k in 0..tile.items {
                    let (has_left, has_right) = (is_far || at.left < middle, is_far || at.right < end);
                    let (a, b, both) = (at.left_item, at.right_item, has_left & has_right);
                    let left_less = opaque_flag(both && less(a.assume_init(), b.assume_init()));
                    let right_less =
                        opaque_flag((is_far || opaque_flag(both)) && less(b.assume_init(), a.assume_init()));
                    let left_only = !owed & (left_less | (has_left & !has_right));
                    let right_first = (right_less & !left_less) | (has_right & !has_left);
                    let paired = !owed & both & !left_less & !right_less;
                    let keep =
                        (K::LEFT_ONLY & left_only) | (K::RIGHT_ONLY & !owed & right_first) | (K::PAIRED & paired);
                    items.set(k, if K::RIGHT_ONLY && right_first { b } else { a });
                    kept |= u32::from(opaque_flag(keep)) << k;
                    tile.advance(&mut at, opaque_flag(owed | right_first));
                    owed = paired;
                }
            };
            if is_far { walk(true) } else { walk(false) }
        }
        (items, intrinsics::opaque(kept))
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<A, B, F: Relation<W::Item>, W: Write, C, K: SetRule, T: Tuning> Kernel for SetOperation<A, B, F, W, C, K, T>
where
    A: Read<Item = W::Item>,
    B: Read<Item = W::Item>,
    C: Write<Item = usize>,
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(size_of::<W::Item>());
    const SHARED_BYTES: usize = Self::SHARED.layout.bytes;

    #[inline]
    unsafe fn run(&self) {
        let sides = &self.sides;
        // SAFETY: the span's items are live, and barriers part the three uses of the slots. Ranks are distinct, and a
        // tile keeps no more items than it has.
        let park = |tile, side| unsafe {
            let lengths = (sides.left_len, sides.right_len);
            let span = self.splits.span(tile, self.look_back.tiles(), lengths, Self::TILE.capacity());
            let staged = MergeTile { slots: Self::SHARED.parked.half(side), ..Self::TILE };
            self.splits.prefetch(tile, self.look_back.tiles());
            intrinsics::barrier();
            staged.fill(&sides.left, &sides.right, span);
            intrinsics::barrier();
            let (items, mask) = self.walk(staged, span);
            let (before_lane, kept_by_warp) = warp::sum_scan(mask.count_ones());
            let (before_warp, kept) = sum_warps(kept_by_warp, Self::SHARED.warps);
            let mut slot = staged.slots.slot((before_warp + before_lane) as usize).cast::<MaybeUninit<W::Item>>();
            for k in 0..Self::TILE.items {
                let is_kept = mask & (1 << k) != 0;
                if is_kept {
                    slot.write(items.get(k));
                }
                slot = slot.wrapping_add(usize::from(is_kept));
            }
            (kept, MaybeUninit::new(kept as usize))
        };
        // SAFETY: the look-back gave the tile its own stretch of the output, and one thread writes the count.
        let write = |tile, side, kept: u32, before: Flagged<usize>| unsafe {
            let offset = before.kept().unwrap_or(0);
            if thread::index() == 0 && tile + 1 == self.look_back.tiles() {
                self.count.put(0, offset + kept as usize);
            }
            self.outlet.drain(T::THREADS, Self::SHARED.parked.half(side), 0..kept, offset);
        };
        // SAFETY: the whole block is here.
        unsafe {
            self.look_back.pipeline(Self::SHARED.look_back, self.look_back.tiles(), usize::wrapping_add, park, write)
        };
    }
}

// SAFETY: the look-back gets the tiles of the new total.
unsafe impl<A: Read<Item = W::Item>, B: Read<Item = W::Item>, F: Relation<W::Item>, W: Write, C, K, T: Tuning>
    Shorten<[StoredLen; 2]> for SetOperation<A, B, F, W, C, K, T>
where
    C: Write<Item = usize>,
    K: SetRule,
{
    #[inline]
    unsafe fn shorten(&mut self, len: [StoredLen; 2]) -> bool {
        // SAFETY: the caller's promise.
        unsafe { self.sides.shorten(len) };
        self.look_back.shorten(self.sides.total().div_ceil(Self::TILE_LEN).max(1))
    }
}
