//! Folds the values of each key in shared memory, while a block meets few enough distinct keys.
//!
//! A block takes one part of the input, a tile at a time. A hash table numbers the keys, and each number has a fold. A
//! look-back then tells it where its groups go.

use super::Tuning;
use super::prefetch::prefetch_tile;
use super::tuning::resident;
use crate::Plain;
use crate::aggregate::Aggregate;
use crate::block::{KeyFolds, KeyTable, LookBack, LookBackShared, Numbered, Shared, SharedLayout, sum_warps};
use crate::entry::Kernel;
use crate::order::Ordered;
use crate::range::{Flagged, Memory, Read, Write, Zip};
use crate::thread::{self, Items, Shape, Share, intrinsics, max, min};
use crate::warp;
use core::mem::MaybeUninit;

tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 128, resident_blocks: 3, table_bytes: 64 << 10, private_keys: 32 });
// Every GPU since sm_80 gives a block this much.
tuning!(pub ForBuckets { threads: 512, bytes_per_thread: 96, resident_blocks: 2, table_bytes: 99 << 10 });
// Where no warp waits for its turn, more warps hide the loads better than more items do.
tuning!(pub ForBucketSums { threads: 1024, bytes_per_thread: 32, resident_blocks: 2, table_bytes: 99 << 10 });

const MOST_ITEMS: usize = 8;
/// The shared memory that does not depend on the capacity, beside the alignment of a key and of a value.
const PADDING: usize = 320;
/// A closure that holds more than this has a table of its own, and so is long.
const LARGEST_CHEAP_INPUT: usize = 512;

/// How a grouping ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    /// It wrote so many groups.
    Groups(usize),
    /// There were too many keys, but those of a bucket will probably be few enough.
    NeedsBuckets,
    /// There were too many keys.
    NeedsSort,
}

/// What some blocks have found.
#[derive(Clone, Copy)]
pub struct Tally {
    /// Their distinct keys. A block that gave up counts those of the tiles that it finished.
    keys: u32,
    /// The items of those tiles whose key had been met before.
    repeats: u32,
    failed_blocks: u32,
}

impl Tally {
    #[inline]
    fn and(self, other: Self) -> Self {
        Self {
            keys: self.keys.saturating_add(other.keys),
            repeats: self.repeats.saturating_add(other.repeats),
            failed_blocks: self.failed_blocks.wrapping_add(other.failed_blocks),
        }
    }

    /// Whether the input seems to have more than `most` keys, if this is the tally of `blocks` blocks.
    ///
    /// Among `m` draws from `n` keys, about `m * m / (2 * n)` are repeats.
    #[inline]
    fn suggests_more_than(self, most: usize, blocks: usize) -> bool {
        let keys = self.keys as f32;
        keys * keys > 2.0 * blocks as f32 * self.repeats as f32 * most as f32
    }
}

/// Each block writes its keys and their folds, in no order, after those of the parts before its own.
#[derive(Clone, Copy)]
pub struct Group<R, P, K, V, A, O, T> {
    /// The items.
    pub input: R,
    /// For each block, the indices at which its part of the input starts and ends.
    pub parts: P,
    /// How values are folded.
    pub aggregate: A,
    /// Where the groups go.
    pub groups: Zip<(Memory<K>, Memory<V>)>,
    /// Their slots, which are fewer than `u32::MAX`.
    pub room: usize,
    /// The most distinct keys for which buckets can be tried next, or 0.
    pub most_for_buckets: usize,
    /// Made for a tile for each block.
    pub look_back: LookBack<Tally>,
    /// Index 0 gets the outcome.
    pub result: O,
    /// The tuning.
    pub tuning: T,
}

/// The most distinct keys that a block can meet.
pub const fn capacity<K: Ordered, V: Plain, A: Aggregate<V>, T: Tuning>() -> usize {
    let bytes = T::PARAMETERS.table_bytes.saturating_sub(PADDING + align_of::<K>() + align_of::<V>());
    max(1, min(KeyTable::<K>::MOST_KEYS, bytes / (KeyTable::<K>::BYTES_PER_KEY + KeyFolds::<V, A>::BYTES_PER_KEY)))
}

/// The shared memory of a block.
struct GroupShared<K, V, A> {
    table: KeyTable<K>,
    folds: KeyFolds<V, A>,
    look_back: LookBackShared<Tally>,
    warps: Shared<u32>,
    layout: SharedLayout,
}

impl<R, P, K, V, A, O, T> Group<R, P, K, V, A, O, T>
where
    R: Read<Item = Flagged<(K, V)>>,
    K: Ordered,
    V: Plain,
    A: Aggregate<V>,
    T: Tuning,
{
    const CAPACITY: usize = capacity::<K, V, A, T>();
    const SHARED: GroupShared<K, V, A> = {
        let mut layout = SharedLayout::empty();
        let table = KeyTable::new(&mut layout, Self::CAPACITY);
        let folds = KeyFolds::new(&mut layout, Self::CAPACITY, T::THREADS);
        GroupShared { table, folds, look_back: LookBackShared::new(&mut layout), warps: layout.array(T::WARPS), layout }
    };
    /// Values are added privately while there are fewer keys than this.
    const FEW: usize = {
        let most = min(Self::SHARED.folds.most_private(), T::PARAMETERS.private_keys);
        if most > 0 { most + 1 } else { 0 }
    };
    /// And then by warps, while there are fewer than this.
    const SOME: usize = {
        let most = Self::SHARED.folds.most_by_warps();
        if most >= max(1, Self::FEW) { most + 1 } else { 0 }
    };
    /// Runs of one item, so that the order of lanes is that of the input.
    const SHAPE: Shape = {
        // Only loads gain from being issued together, and a large value makes the code of a round long.
        let most = if size_of::<R>() > LARGEST_CHEAP_INPUT {
            1
        } else if R::FOOTPRINT.stored == 0 {
            MOST_ITEMS / 4
        } else if size_of::<V>() > 16 {
            MOST_ITEMS / 2
        } else {
            MOST_ITEMS
        };
        Shape::of_width(1, R::FOOTPRINT, T::BYTES_PER_THREAD, most)
    };
    const TILE: usize = T::THREADS * Self::SHAPE.items();

    /// Adds a tile, and gives the number of keys since, and that of this thread's items. Gives `None`, in every thread,
    /// if the table overflows.
    ///
    /// # Safety
    /// The whole block calls it, with its shares of a tile. The table has `known` keys, which have their folds.
    #[inline]
    unsafe fn add_tile(&self, share: Share, known: usize) -> Option<(usize, u32)> {
        let (GroupShared { table, folds, .. }, rounds) = (Self::SHARED, Self::SHAPE.items());
        let (mut keys, mut values, mut present) = (Items::new(), Items::new(), 0);
        // SAFETY: the whole block is here, and takes the same branches. Slots that are not present are not used.
        unsafe {
            let fetched = self.input.fetch(share);
            for k in share.slots() {
                let item = if share.has(k) { self.input.item(&fetched, share, k) } else { Flagged::none() };
                if let Some((key, _)) = item.kept() {
                    keys.set(k, key);
                }
                values.set(k, item.map(|(_, value)| value).value());
                present |= u32::from(item.is_kept()) << k;
            }
            let tile = Numbered { rounds, present, numbers: table.numbers(&keys, rounds, present)?, values };
            let count = table.count();
            if count < Self::FEW {
                folds.add_privately(tile, self.aggregate);
            } else {
                self.merge_private(known);
                if count >= Self::SOME {
                    self.merge_warps(known);
                }
                folds.add(tile, known, intrinsics::opaque(count as u32) < Self::SOME as u32, self.aggregate);
            }
            Some((count, present.count_ones()))
        }
    }

    /// Merges the private folds, if `known` keys are few enough to have them.
    ///
    /// # Safety
    /// The whole block calls it, with the number of keys that have had values. If those are few, no more is added
    /// privately.
    #[inline]
    unsafe fn merge_private(&self, known: usize) {
        if known < Self::FEW {
            // SAFETY: the caller's promise, and with so few keys no common fold has had a value.
            unsafe { Self::SHARED.folds.merge_private(known, self.aggregate) }
        }
    }

    /// Merges the warps' folds, if `known` keys are few enough to have them.
    ///
    /// # Safety
    /// As for [`merge_private`](Self::merge_private), which has been called. No more is added by warps.
    #[inline]
    unsafe fn merge_warps(&self, known: usize) {
        if known < Self::SOME {
            // SAFETY: the caller's promise.
            unsafe { Self::SHARED.folds.merge_warps(known, self.aggregate) }
        }
    }

    /// Folds the items from `start` to `end`, or as many as it can. It ends with a barrier.
    ///
    /// # Safety
    /// The whole block calls it, once. Those indices are live.
    #[inline]
    unsafe fn add_part(&self, (mut start, end): (usize, usize)) -> Tally {
        let (mut known, mut own_items, mut failed_blocks) = (0, 0u32, 0);
        // SAFETY: the whole block is here, and clearing the table ends with a barrier.
        unsafe {
            if start < end {
                Self::SHARED.folds.clear();
                Self::SHARED.table.clear(T::THREADS);
            }
            loop {
                if start >= end {
                    self.merge_private(known);
                    break self.merge_warps(known);
                }
                if end - start >= 2 * Self::TILE {
                    prefetch_tile::<T, R>(&self.input, start + Self::TILE, Self::TILE);
                }
                let len = min(Self::TILE, end - start);
                let Some((count, items)) = self.add_tile(Share::full(Self::SHAPE, start).truncated(len), known) else {
                    break failed_blocks = 1;
                };
                (known, own_items, start) = (count, own_items.wrapping_add(items), start + len);
            }
            let (_, items) = sum_warps(warp::sum_scan(own_items).1, Self::SHARED.warps);
            Tally { keys: known as u32, repeats: items.wrapping_sub(known as u32), failed_blocks }
        }
    }

    #[inline]
    fn outcome(&self, all: Tally) -> Grouping {
        if all.failed_blocks == 0 && all.keys as usize <= self.room {
            Grouping::Groups(all.keys as usize)
        } else if self.most_for_buckets == 0 || all.suggests_more_than(self.most_for_buckets, self.look_back.tiles()) {
            Grouping::NeedsSort
        } else {
            Grouping::NeedsBuckets
        }
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<R, P, K, V, A, O, T> Kernel for Group<R, P, K, V, A, O, T>
where
    R: Read<Item = Flagged<(K, V)>>,
    P: Read<Item = (usize, usize)>,
    O: Write<Item = Grouping>,
    K: Ordered,
    V: Plain,
    A: Aggregate<V>,
    T: Tuning,
{
    const THREADS: usize = T::THREADS;
    // Its warps mostly wait for each other, so several blocks are worth more than registers.
    const RESIDENT_BLOCKS: usize = resident::<T>(size_of::<V>() / 8);
    const SHARED_BYTES: usize = Self::SHARED.layout.bytes;

    #[inline]
    unsafe fn run(&self) {
        let GroupShared { table, folds, look_back, .. } = Self::SHARED;
        // SAFETY: the whole block is here. Each key of a part that was finished has had a value, and the look-back
        // gives each block its own slots.
        unsafe {
            let part = self.look_back.claim(look_back);
            let own = self.add_part(self.parts.get(part));
            self.look_back.post(part, MaybeUninit::new(own), Tally::and);
            let before = self.look_back.prefix(look_back, part, Tally::and).kept();
            let all = before.map_or(own, |before| before.and(own));
            if all.failed_blocks == 0 && all.keys as usize <= self.room {
                let first = (all.keys - own.keys) as usize;
                for number in (thread::index()..own.keys as usize).step_by(T::THREADS) {
                    self.groups.put(first + number, (table.keys.get(number), folds.get(number)));
                }
            }
            if thread::index() == 0 && part + 1 == self.look_back.tiles() {
                self.result.put(0, self.outcome(all));
            }
        }
    }
}
