//! Folds the values of each key in shared memory, while a block meets few enough distinct keys.
//!
//! A block takes one part of the input, a tile at a time. A hash table numbers the keys, and each number has a fold.

use super::Tuning;
use super::tuning::resident;
use crate::Plain;
use crate::aggregate::Aggregate;
use crate::block::{KeyFolds, KeyTable, Numbered, SharedLayout};
use crate::entry::Kernel;
use crate::order::Ordered;
use crate::range::{Address, Flagged, Memory, Read, Write, Zip};
use crate::thread::{self, Items, Shape, Share, intrinsics, max, min};

tuning!(pub DefaultTuning { threads: 128, bytes_per_thread: 128, resident_blocks: 4, table_bytes: 56 << 10, private_keys: 32 });
// Every GPU since sm_80 gives a block this much.
tuning!(pub ForBuckets { threads: 512, bytes_per_thread: 96, resident_blocks: 2, table_bytes: 99 << 10 });

const MOST_ITEMS: usize = 8;
/// What aligning the arrays of a block can add to their size, beside the alignment of a key and of a value.
const PADDING: usize = 128;

/// Each block leaves its keys and their folds, in no order, or reports that it met too many.
#[derive(Clone, Copy)]
pub struct Group<R, P, K, V, A, T> {
    /// The items.
    pub input: R,
    /// For each block, the indices at which its part of the input starts and ends.
    pub parts: P,
    /// How values are folded.
    pub aggregate: A,
    /// [`capacity`] slots for each block.
    pub groups: Zip<(Memory<K>, Memory<V>)>,
    /// A word for each block, which gets the number of slots that it has filled.
    pub counts: Memory<u32>,
    /// A zeroed word, which is set if a block gives up.
    pub overflowed: Address<u32>,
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
    layout: SharedLayout,
}

impl<R, P, K, V, A, T> Group<R, P, K, V, A, T>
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
        GroupShared { table, folds: KeyFolds::new(&mut layout, Self::CAPACITY, T::THREADS), layout }
    };
    /// Values are added privately while there are fewer keys than this.
    const FEW: usize = {
        let most = min(Self::SHARED.folds.most_private(), T::PARAMETERS.private_keys);
        if most > 0 { most + 1 } else { 0 }
    };
    /// Runs of one item, so that the order of lanes is that of the input.
    const SHAPE: Shape = {
        // Only loads gain from being issued together, and a large value makes the code of a round long.
        let most = if R::FOOTPRINT.stored == 0 {
            MOST_ITEMS / 4
        } else if size_of::<V>() > 16 {
            MOST_ITEMS / 2
        } else {
            MOST_ITEMS
        };
        Shape::of_width(1, R::FOOTPRINT, T::BYTES_PER_THREAD, most)
    };
    const TILE: usize = T::THREADS * Self::SHAPE.items();

    /// Adds a tile, and gives the number of keys since. Gives `None`, in every thread, if the table overflows.
    ///
    /// # Safety
    /// The whole block calls it, with its shares of a tile. The table has `known` keys, which have their folds.
    #[inline]
    unsafe fn add_tile(&self, share: Share, known: usize) -> Option<usize> {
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
                folds.add(tile, known, self.aggregate);
            }
            Some(count)
        }
    }

    /// Merges the private folds, if `known` keys are few enough to have them.
    ///
    /// # Safety
    /// The whole block calls it, with the number of keys that have had values. If those are few, no more is added privately.
    #[inline]
    unsafe fn merge_private(&self, known: usize) {
        if known < Self::FEW {
            // SAFETY: the caller's promise, and with so few keys no common fold has had a value.
            unsafe { Self::SHARED.folds.merge_private(known, self.aggregate) }
        }
    }

    /// Folds the items from `start` to `end`, and gives the number of keys; or `None` if they are too many. It
    /// ends with a barrier.
    ///
    /// # Safety
    /// The whole block calls it, once. Those indices are live.
    #[inline]
    unsafe fn add_part(&self, (mut start, end): (usize, usize)) -> Option<usize> {
        let mut known = 0;
        // SAFETY: the whole block is here, and clearing the table ends with a barrier.
        unsafe {
            if start < end {
                Self::SHARED.folds.clear();
                Self::SHARED.table.clear(T::THREADS);
            }
            while start < end {
                let len = min(Self::TILE, end - start);
                known = self.add_tile(Share::full(Self::SHAPE, start).truncated(len), known)?;
                start += len;
            }
            self.merge_private(known);
            intrinsics::barrier();
        }
        Some(known)
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<R, P, K, V, A, T> Kernel for Group<R, P, K, V, A, T>
where
    R: Read<Item = Flagged<(K, V)>>,
    P: Read<Item = (usize, usize)>,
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
        let (GroupShared { table, folds, .. }, block) = (Self::SHARED, intrinsics::block() as usize);
        // SAFETY: the whole block is here. Each key has had a value, and the part has ended with a barrier.
        unsafe {
            let Some(count) = self.add_part(self.parts.get(block)) else {
                if thread::index() == 0 {
                    self.counts.put(block, 0);
                    intrinsics::store_u32(self.overflowed.at(0), 1);
                }
                return;
            };
            for number in (thread::index()..count).step_by(T::THREADS) {
                self.groups.put(block * Self::CAPACITY + number, (table.keys.get(number), folds.get(number)));
            }
            if thread::index() == 0 {
                self.counts.put(block, count as u32);
            }
        }
    }
}
