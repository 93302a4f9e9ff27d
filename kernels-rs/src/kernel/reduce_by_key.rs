//! The fold of each run of equal keys, in one pass.
//!
//! The head of a run writes its own key, and the fold of the run before it.

use super::Tuning;
use super::prefetch::prefetch_ahead;
pub use super::runs::Runs;
use super::runs::{Slots, Tally};
use super::shortened::Shorten;
use super::tuning::{LARGEST_PARKED, resident};
use crate::block::{LookBack, LookBackShared, Outlet, Shared, SharedLayout};
use crate::entry::Kernel;
use crate::range::{Read, StoredLen, Write, Zip};
use crate::thread::{self, Flagged, Footprint, Shape, Share, intrinsics, lane, max};
use crate::{Operator, Relation};
use core::mem::MaybeUninit;

tuning!(pub DefaultTuning {
    threads: 160, bytes_per_thread: 192, resident_blocks: 3, prefetch_kib: 4096, run_bytes: 32
});

/// A thread holds each item's key and value until the end, in a register each however small they are.
const MOST_ITEMS: usize = 24;

/// Run `n` gets its first key and its fold at index `n` of the outputs.
#[derive(Clone, Copy)]
pub struct ReduceByKey<K, V: Read, E, F, X, Y, C, T> {
    /// The input.
    pub runs: Runs<K, V, E, F>,
    /// For keys.
    pub out_keys: X,
    /// For folds.
    pub out_values: Y,
    /// Runs past this many are counted but not written.
    pub room: usize,
    /// Made for [`tiles`](Self::tiles).
    pub look_back: LookBack<Tally<V::Item>>,
    /// Index 0 gets the number of runs.
    pub count: C,
    /// The tuning.
    pub tuning: T,
}

/// A thread's slots, the tally of the warps before its own, and that of the tile.
type Scanned<K, V> = (Slots<K, V>, Flagged<Tally<V>>, Tally<V>);

/// The shared memory of the kernel.
struct RunsShared<K, V: Copy> {
    look_back: LookBackShared<Tally<V>>,
    /// The tally of each warp.
    warp_heads: Shared<u32>,
    warp_opens: Shared<V>,
    /// For each head of two parked tiles, its key, and the fold of what the tile has of the run before it.
    keys: Shared<K>,
    folds: Shared<V>,
    layout: SharedLayout,
}

impl<K: Read, V: Read, E: Relation<K::Item>, F: Operator<V::Item>, X, Y, C, T: Tuning>
    ReduceByKey<K, V, E, F, X, Y, C, T>
where
    X: Write<Item = K::Item>,
    Y: Write<Item = V::Item>,
    C: Write<Item = usize>,
{
    const PAIR: usize = size_of::<K::Item>() + size_of::<V::Item>();
    const FOOTPRINT: Footprint =
        K::FOOTPRINT.and(V::FOOTPRINT).then(Footprint { stored: Self::PAIR, ..Footprint::computed::<V::Item>() });
    /// Computed items come in runs of four too, since each round costs a scan.
    const SHAPE: Shape = match Self::FOOTPRINT.widest {
        0 => Shape::of_width(4, Self::FOOTPRINT, T::BYTES_PER_THREAD, MOST_ITEMS),
        _ => Shape::long(Self::FOOTPRINT, T::PARAMETERS.run_bytes, T::BYTES_PER_THREAD, MOST_ITEMS),
    };
    /// Whether a thread holds only one key and value, and those are not small.
    pub const HAS_LARGE_PAIRS: bool = Self::SHAPE.items() == 1 && Self::PAIR > 16;
    const TILE: usize = T::THREADS * Self::SHAPE.items();
    const IS_STAGED: bool = Self::PAIR <= LARGEST_PARKED;
    const SHARED: RunsShared<K::Item, V::Item> = {
        let (mut layout, slots) = (SharedLayout::empty(), if Self::IS_STAGED { 2 * Self::TILE } else { 0 });
        let look_back = LookBackShared::new(&mut layout);
        let (warp_heads, warp_opens) = (layout.array(T::WARPS), layout.array(T::WARPS));
        RunsShared { look_back, warp_heads, warp_opens, keys: layout.array(slots), folds: layout.array(slots), layout }
    };

    /// The number of tiles of `len` items.
    pub fn tiles(len: usize) -> usize {
        max(1, len.div_ceil(Self::TILE))
    }

    /// The size of the grid.
    pub fn blocks(&self, multiprocessors: usize) -> usize {
        self.look_back.blocks(multiprocessors * T::PARAMETERS.resident_blocks, Self::IS_STAGED)
    }

    /// Reads and scans a tile. It includes a barrier.
    ///
    /// # Safety
    /// The whole block calls it, with one of the kernel's tiles, and with a barrier since the last call.
    #[inline]
    unsafe fn scan_tile(&self, tile: usize) -> Scanned<K::Item, V::Item> {
        let (share, left) = (Share::full(Self::SHAPE, tile * Self::TILE), self.runs.len - tile * Self::TILE);
        // SAFETY: the last tile ends at the length, and the barrier orders the writes before the reads.
        unsafe {
            prefetch_ahead::<T, _>(&Zip((self.runs.keys, self.runs.values)), self.runs.len, tile, Self::TILE);
            let mut slots =
                if left >= Self::TILE { self.runs.load(share) } else { self.runs.load(share.truncated(left)) };
            let (heads, open) = self.runs.scan_warp(Self::SHAPE, &mut slots);
            if lane() == 0 {
                Self::SHARED.warp_heads.set(thread::warp(), heads);
                Self::SHARED.warp_opens.write(thread::warp(), open);
            }
            intrinsics::barrier();
            let (mut heads, mut open) = (Self::SHARED.warp_heads.get(0), Self::SHARED.warp_opens.read(0));
            let mut before = Tally::new(0, MaybeUninit::zeroed());
            for warp in 1..T::WARPS {
                if warp == thread::warp() {
                    before = Tally::new(heads as usize, open);
                }
                let (more, next) = (Self::SHARED.warp_heads.get(warp), Self::SHARED.warp_opens.read(warp));
                (heads, open) = (heads.wrapping_add(more), if more > 0 { next } else { self.runs.fold(open, next) });
            }
            (slots, Flagged::new(thread::warp() > 0, before), Tally::new(heads as usize, open))
        }
    }

    /// Counts heads: before a tile, at its items, and those that close a run. The last tile reports the count.
    ///
    /// # Safety
    /// The tallies are those of this block's tile and of all before it.
    #[inline]
    unsafe fn settle(&self, tile: usize, own: Tally<V::Item>, before: Flagged<Tally<V::Item>>) -> (usize, u32, u32) {
        let (left, offset) = (self.runs.len - tile * Self::TILE, before.kept().map_or(0, Tally::heads));
        let real = (own.heads() - Self::TILE.saturating_sub(left)) as u32;
        // SAFETY: one thread of the grid does this. A last tile that is full has no head to close its last run.
        unsafe {
            if thread::index() == 0 && left <= Self::TILE {
                self.count.put(0, offset + real as usize);
                if left == Self::TILE {
                    let all = before.join(Flagged::new(true, own), |a, b| self.runs.join(a, b)).value().assume_init();
                    self.close(all.heads(), all.open);
                }
            }
        }
        (offset, real, real + u32::from(left < Self::TILE))
    }

    /// Writes the fold of the run before head `head`, which counts from the start of the input.
    ///
    /// # Safety
    /// Unless `head` is 0, `fold` is initialised, and no other thread closes that run.
    #[inline]
    unsafe fn close(&self, head: usize, fold: MaybeUninit<V::Item>) {
        if head.wrapping_sub(1) < self.room {
            // SAFETY: the index is below the room, and the caller has the fold of that run.
            unsafe { self.out_values.put(head - 1, fold.assume_init()) }
        }
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<K: Read, V: Read, E: Relation<K::Item>, F: Operator<V::Item>, X, Y, C, T: Tuning> Kernel
    for ReduceByKey<K, V, E, F, X, Y, C, T>
where
    X: Write<Item = K::Item>,
    Y: Write<Item = V::Item>,
    C: Write<Item = usize>,
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(Self::FOOTPRINT.largest);
    const SHARED_BYTES: usize = Self::SHARED.layout.bytes;

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: the pipeline joins only the tallies of adjacent tiles.
        let (join, shared) = (|a, b| unsafe { self.runs.join(a, b) }, Self::SHARED.look_back);
        // SAFETY: ranks are distinct and inside the tile.
        let park = |tile, side| unsafe {
            let (slots, warps, own) = self.scan_tile(tile);
            self.runs.close_runs(Self::SHAPE, &slots, warps, warps, |rank, key, fold| {
                Self::SHARED.keys.half(side).write(rank as usize, key);
                Self::SHARED.folds.half(side).write(rank as usize, fold);
            });
            let continues_run = slots.heads & 1 == 0;
            ((own, continues_run), MaybeUninit::new(own))
        };
        // SAFETY: each run is written by the one head that starts it and the one that follows it.
        let write = |tile, side, (own, continues_run), before| unsafe {
            let (offset, real, closing) = self.settle(tile, own, before);
            let (keys, folds) = (Self::SHARED.keys.half(side), Self::SHARED.folds.half(side));
            Outlet { output: self.out_keys, room: self.room }.drain(T::THREADS, keys, 0..real, offset);
            Outlet { output: self.out_values, room: self.room }.drain(T::THREADS, folds, 1..closing.max(1), offset);
            if thread::index() == 0
                && closing > 0
                && let Some(Tally { open, .. }) = before.kept()
            {
                self.close(offset, if continues_run { self.runs.fold(open, folds.read(0)) } else { open });
            }
        };
        // SAFETY: the whole block is here. Nothing comes before tile 0, whose first slot is a head.
        unsafe {
            let pipelined = if Self::IS_STAGED { self.look_back.tiles() } else { 0 };
            let tile = self.look_back.pipeline(shared, pipelined, join, park, write);
            let (Some(tile), false) = (tile, Self::IS_STAGED) else { return };
            let (slots, warps, own) = self.scan_tile(tile);
            self.look_back.post(tile, MaybeUninit::new(own), join);
            let before = self.look_back.prefix(shared, tile, join);
            let (offset, real, closing) = self.settle(tile, own, before);
            self.runs.close_runs(Self::SHAPE, &slots, warps, before.join(warps, join), |rank, key, fold| {
                let head = offset + rank as usize;
                if rank < real && head < self.room {
                    self.out_keys.put(head, key.assume_init());
                }
                if rank < closing {
                    self.close(head, fold);
                }
            });
        }
    }
}

// SAFETY: the look-back gets the tiles of the new length.
unsafe impl<K: Read, V: Read, E: Relation<K::Item>, F: Operator<V::Item>, X, Y, C, T: Tuning> Shorten<StoredLen>
    for ReduceByKey<K, V, E, F, X, Y, C, T>
where
    X: Write<Item = K::Item>,
    Y: Write<Item = V::Item>,
    C: Write<Item = usize>,
{
    #[inline]
    unsafe fn shorten(&mut self, len: StoredLen) -> bool {
        // SAFETY: the caller's promise.
        self.runs.len = unsafe { len.within(self.runs.len) };
        self.look_back.shorten(Self::tiles(self.runs.len))
    }
}
