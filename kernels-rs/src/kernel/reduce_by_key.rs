//! The fold of each run of equal keys, in one pass.
//!
//! The head of a run writes its own key, and the fold of the run before it.

use super::Tuning;
pub use super::runs::Runs;
use super::runs::{Slots, Tally};
use super::tuning::{LARGEST_PARKED, prefetch_ahead, resident};
use crate::Plain;
use crate::block::{LookBack, Relay, Shared, Stages, drain};
use crate::entry::Kernel;
use crate::range::{Read, Write, Zip};
use crate::thread::{self, Flagged, Footprint, Shape, Share, intrinsics, lane, max};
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

/// A tile in registers.
#[derive(Clone, Copy)]
pub struct Scanned<K: Copy, V: Copy> {
    slots: Slots<K, V>,
    /// The tally of the warps before this one.
    warps: Flagged<Tally<V>>,
    /// The tally of the tile.
    own: Tally<V>,
}

impl<K, V, E, F, X, Y, C, T> ReduceByKey<K, V, E, F, X, Y, C, T>
where
    K: Read,
    V: Read,
    E: Fn(K::Item, K::Item) -> bool + Plain,
    F: Fn(V::Item, V::Item) -> V::Item + Plain,
    X: Write<Item = K::Item>,
    Y: Write<Item = V::Item>,
    C: Write<Item = usize>,
    T: Tuning,
{
    const PAIR: usize = size_of::<K::Item>() + size_of::<V::Item>();
    const FOOTPRINT: Footprint =
        K::FOOTPRINT.and(V::FOOTPRINT).then(Footprint { stored: Self::PAIR, ..Footprint::computed::<V::Item>() });
    /// Computed items come in runs of four too, since each round costs a scan.
    const SHAPE: Shape = match Self::FOOTPRINT.widest {
        0 => Shape::of_width(4, Self::FOOTPRINT, T::PARAMETERS.bytes_per_thread, MOST_ITEMS),
        _ => Shape::long(Self::FOOTPRINT, T::PARAMETERS.run_bytes, T::PARAMETERS.bytes_per_thread, MOST_ITEMS),
    };
    /// Whether a thread holds only one key and value, and those are not small.
    pub const HAS_LARGE_PAIRS: bool = Self::SHAPE.items() == 1 && Self::PAIR > 16;
    const TILE: usize = T::THREADS * Self::SHAPE.items();
    const IS_STAGED: bool = Self::PAIR <= LARGEST_PARKED;
    const RELAY: Relay<Tally<V::Item>> = Relay::at(0);
    const WARP_HEADS: Shared<u32> = Shared::at(Self::RELAY.end(), T::WARPS);
    const WARP_OPENS: Shared<V::Item> = Shared::at(Self::WARP_HEADS.end(), T::WARPS);
    const KEYS: Shared<K::Item> = Shared::at(Self::WARP_OPENS.end(), if Self::IS_STAGED { 2 * Self::TILE } else { 0 });
    /// For each head of the tile, the part of the run before it that lies in the tile.
    const FOLDS: Shared<V::Item> = Shared::at(Self::KEYS.end(), Self::KEYS.len());

    /// The number of tiles of `len` items.
    pub fn tiles(len: usize) -> usize {
        max(1, len.div_ceil(Self::TILE))
    }

    /// The size of the grid.
    pub fn blocks(&self, multiprocessors: usize) -> usize {
        if Self::IS_STAGED {
            self.look_back.pipelined_blocks(multiprocessors * T::PARAMETERS.resident_blocks)
        } else {
            self.look_back.tiles()
        }
    }

    /// The tallies of the warps before this one and of the whole tile. It includes a barrier.
    #[inline]
    unsafe fn scan_block(&self, heads: u32, open: MaybeUninit<V::Item>) -> (Flagged<Tally<V::Item>>, Tally<V::Item>) {
        // SAFETY: the barrier orders the writes before the reads.
        unsafe {
            if lane() == 0 {
                Self::WARP_HEADS.set(thread::warp(), heads);
                Self::WARP_OPENS.write(thread::warp(), open);
            }
            intrinsics::barrier();
            let (mut heads, mut open) = (Self::WARP_HEADS.get(0), Self::WARP_OPENS.read(0));
            let mut before = Tally::new(0, MaybeUninit::zeroed());
            for warp in 1..T::WARPS {
                if warp == thread::warp() {
                    before = Tally::new(heads as usize, open);
                }
                let (more, next) = (Self::WARP_HEADS.get(warp), Self::WARP_OPENS.read(warp));
                (heads, open) = (heads.wrapping_add(more), if more > 0 { next } else { self.runs.fold(open, next) });
            }
            (Flagged::new(thread::warp() > 0, before), Tally::new(heads as usize, open))
        }
    }

    /// The heads before a tile, its real heads, and its heads that close a run. The last tile reports the count.
    #[inline]
    unsafe fn settle(&self, tile: usize, own: Tally<V::Item>, before: Flagged<Tally<V::Item>>) -> (usize, u32, u32) {
        let (left, offset) = (self.runs.len - tile * Self::TILE, before.kept().map_or(0, Tally::heads));
        let real = (own.heads() - Self::TILE.saturating_sub(left)) as u32;
        // SAFETY: one thread of the grid does this. A last tile that is full has no head to close its last run.
        unsafe {
            if thread::index() == 0 && left <= Self::TILE {
                self.count.put(0, offset + real as usize);
                if left == Self::TILE {
                    let all = before.join(Flagged::new(true, own), |a, b| self.join(a, b)).value().assume_init();
                    self.close(all.heads(), all.open);
                }
            }
        }
        (offset, real, real + u32::from(left < Self::TILE))
    }

    /// Writes the fold of the run before head `head`, which counts from the start of the input.
    #[inline]
    unsafe fn close(&self, head: usize, fold: MaybeUninit<V::Item>) {
        if head.wrapping_sub(1) < self.room {
            // SAFETY: the index is below the room, and the caller has the fold of that run.
            unsafe { self.out_values.put(head - 1, fold.assume_init()) }
        }
    }
}

impl<K, V, E, F, X, Y, C, T> Stages for ReduceByKey<K, V, E, F, X, Y, C, T>
where
    K: Read,
    V: Read,
    E: Fn(K::Item, K::Item) -> bool + Plain,
    F: Fn(V::Item, V::Item) -> V::Item + Plain,
    X: Write<Item = K::Item>,
    Y: Write<Item = V::Item>,
    C: Write<Item = usize>,
    T: Tuning,
{
    type Sum = Tally<V::Item>;
    type Held = Scanned<K::Item, V::Item>;
    /// The tile's tally, and whether this thread's first slot continues a run.
    type Parked = (Self::Sum, bool);

    #[inline]
    unsafe fn join(&self, a: Self::Sum, b: Self::Sum) -> Self::Sum {
        // SAFETY: items with no head lie inside the input, and so do those before them.
        let open = if b.heads() > 0 { b.open } else { unsafe { self.runs.fold(a.open, b.open) } };
        Tally::new(a.heads().wrapping_add(b.heads()), open)
    }

    #[inline]
    unsafe fn read(&self, tile: usize, _: bool) -> (Self::Held, MaybeUninit<Self::Sum>) {
        let (share, left) = (Share::full(Self::SHAPE, tile * Self::TILE), self.runs.len - tile * Self::TILE);
        // SAFETY: the whole block is here, and the last tile is cut at the length.
        unsafe {
            prefetch_ahead::<T, _>(&Zip((self.runs.keys, self.runs.values)), self.runs.len, tile, Self::TILE);
            let mut slots = if left >= Self::TILE { self.runs.load(share) } else { self.runs.load(share.cut(left)) };
            let (heads, open) = self.runs.scan_warp(Self::SHAPE, &mut slots);
            let (warps, own) = self.scan_block(heads, open);
            (Scanned { slots, warps, own }, MaybeUninit::new(own))
        }
    }

    #[inline]
    unsafe fn park(&self, _: usize, side: bool, held: &Self::Held) -> Self::Parked {
        // SAFETY: ranks are distinct and inside the tile.
        unsafe {
            self.runs.close_runs(Self::SHAPE, &held.slots, held.warps, held.warps, |rank, key, fold| {
                Self::KEYS.half(side).write(rank as usize, key);
                Self::FOLDS.half(side).write(rank as usize, fold);
            });
        }
        (held.own, held.slots.heads & 1 == 0)
    }

    #[inline]
    unsafe fn write(&self, tile: usize, side: bool, (own, continues): Self::Parked, before: Flagged<Self::Sum>) {
        // SAFETY: each run is written by the one head that starts it and the one that follows it.
        unsafe {
            let (offset, real, closing) = self.settle(tile, own, before);
            drain(T::THREADS, Self::KEYS.half(side), 0..real, &self.out_keys, offset, self.room);
            drain(T::THREADS, Self::FOLDS.half(side), 1..closing.max(1), &self.out_values, offset, self.room);
            if thread::index() == 0
                && closing > 0
                && let Some(earlier) = before.kept()
            {
                self.close(
                    offset,
                    if continues { self.runs.fold(earlier.open, Self::FOLDS.half(side).read(0)) } else { earlier.open },
                );
            }
        }
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<K, V, E, F, X, Y, C, T> Kernel for ReduceByKey<K, V, E, F, X, Y, C, T>
where
    K: Read,
    V: Read,
    E: Fn(K::Item, K::Item) -> bool + Plain,
    F: Fn(V::Item, V::Item) -> V::Item + Plain,
    X: Write<Item = K::Item>,
    Y: Write<Item = V::Item>,
    C: Write<Item = usize>,
    T: Tuning,
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(Self::FOOTPRINT.largest);
    const SHARED_BYTES: usize = Self::FOLDS.end();

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: the whole block is here. Nothing comes before tile 0, whose first slot is a head.
        unsafe {
            let tile =
                self.look_back.pipeline(Self::RELAY, if Self::IS_STAGED { self.look_back.tiles() } else { 0 }, self);
            let (Some(tile), false) = (tile, Self::IS_STAGED) else { return };
            let (join, (held, sum)) = (|a, b| self.join(a, b), self.read(tile, false));
            self.look_back.post(tile, sum, join);
            let before = self.look_back.prefix(Self::RELAY, tile, join);
            let (offset, real, closing) = self.settle(tile, held.own, before);
            self.runs.close_runs(
                Self::SHAPE,
                &held.slots,
                held.warps,
                before.join(held.warps, join),
                |rank, key, fold| {
                    let head = offset + rank as usize;
                    if rank < real && head < self.room {
                        self.out_keys.put(head, key.assume_init());
                    }
                    if rank < closing {
                        self.close(head, fold);
                    }
                },
            );
        }
    }
}
