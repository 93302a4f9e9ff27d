//! Folds the values of each key in shared memory, in order, while a block meets few distinct keys.
//!
//! Each warp takes one stretch of the input, and has an accumulator of its own for each key of its block. In a round,
//! the lanes with the same key fold their values by shuffles, and the first of them adds the result. No value is added
//! atomically, so the operator may be any, and float results repeat.

use super::Tuning;
use super::tuning::resident;
use crate::block::{KeyTable, Shared, SharedLayout};
use crate::entry::Kernel;
use crate::order::Ordered;
use crate::range::{Address, Flagged, Memory, Read, Write, Zip};
use crate::thread::{self, LANES, Shape, Share, intrinsics, max, min};
use crate::{Operator, Plain, warp};

tuning!(pub DefaultTuning { threads: 128, bytes_per_thread: 128, resident_blocks: 4, table_bytes: 56 << 10 });

const MOST_ITEMS: usize = 8;
const MOST_KEYS: usize = 2048;
/// A shorter part does not pay for its table.
const SHORTEST_PART: usize = 4096;
/// What aligning the arrays of a block can add to their size, beside the alignment of a key and of a value.
const PADDING: usize = 128;

/// Each block leaves its keys and their folds, in no order, or reports that it met too many.
#[derive(Clone, Copy)]
pub struct Group<R, K, V, F, T> {
    /// The number of items: not 0.
    pub len: usize,
    /// The items.
    pub input: R,
    /// The operator.
    pub op: F,
    /// [`CAPACITY`](Self::CAPACITY) slots for each block.
    pub groups: Zip<(Memory<K>, Memory<V>)>,
    /// A word for each block, which gets the number of slots that it has filled.
    pub counts: Memory<u32>,
    /// A zeroed word, which is set if a block gives up.
    pub overflowed: Address<u32>,
    /// The tuning.
    pub tuning: T,
}

/// The shared memory of a block.
struct GroupShared<K, V> {
    table: KeyTable<K>,
    /// For each warp and each key, the fold so far.
    folds: Shared<V>,
    /// Which of those have been started.
    started: Shared<bool>,
    layout: SharedLayout,
}

impl<R: Read<Item = Flagged<(K, V)>>, K: Ordered, V: Plain, F: Operator<V>, T: Tuning> Group<R, K, V, F, T> {
    /// The most distinct keys that a block can meet.
    pub const CAPACITY: usize = {
        let bytes = T::PARAMETERS.table_bytes.saturating_sub(PADDING + align_of::<K>() + align_of::<V>());
        max(1, min(MOST_KEYS, bytes / (KeyTable::<K>::BYTES_PER_KEY + T::WARPS * (size_of::<V>() + 1))))
    };
    const SHARED: GroupShared<K, V> = {
        let mut layout = SharedLayout::empty();
        let (table, folds) = (KeyTable::new(&mut layout, Self::CAPACITY), layout.array(T::WARPS * Self::CAPACITY));
        GroupShared { table, folds, started: layout.array(T::WARPS * Self::CAPACITY), layout }
    };
    /// Runs of one item, so that the order of lanes is that of the input.
    const SHAPE: Shape = {
        // Only loads gain from being issued together, and a large value makes the code of a round long.
        let most = if R::FOOTPRINT.stored == 0 {
            1
        } else if size_of::<V>() > 16 {
            MOST_ITEMS / 2
        } else {
            MOST_ITEMS
        };
        Shape::of_width(1, R::FOOTPRINT, T::BYTES_PER_THREAD, most)
    };
    const TILE: usize = LANES * Self::SHAPE.items();

    /// The size of the grid for `len` items.
    pub fn blocks(len: usize, multiprocessors: usize) -> usize {
        (len / SHORTEST_PART).clamp(1, multiprocessors * T::PARAMETERS.resident_blocks)
    }

    /// Adds one item of each lane to its warp's folds. Gives `false`, in every thread, if the table overflows.
    ///
    /// # Safety
    /// The whole block calls it, and the table has not overflowed.
    #[inline]
    unsafe fn add(&self, item: Flagged<(K, V)>) -> bool {
        let GroupShared { table, folds, started, .. } = Self::SHARED;
        // SAFETY: the whole block is here. One lane adds to each fold of its warp, after a barrier since the last one.
        unsafe {
            let Some(number) = table.number(item.map(|(key, _)| key)) else { return false };
            let value = item.map(|(_, value)| value);
            let peers = warp::peers_below(number, Self::CAPACITY);
            if let Some(fold) = warp::reduce_peers(value, peers, self.op).kept() {
                let slot = thread::warp() * Self::CAPACITY + number as usize;
                if started.get(slot) {
                    folds.set(slot, (self.op)(folds.get(slot), fold));
                } else {
                    folds.set(slot, fold);
                    started.set(slot, true);
                }
            }
        }
        true
    }

    /// Adds the stretch of each warp. Gives `false`, in every thread, if the table overflows.
    ///
    /// # Safety
    /// The whole block calls it, with an empty table.
    #[inline]
    unsafe fn add_stretches(&self) -> bool {
        let (warps, warp) =
            (intrinsics::blocks() as usize * T::WARPS, intrinsics::block() as usize * T::WARPS + thread::warp());
        let (rounds, longer) = (self.len / LANES / warps, self.len / LANES % warps);
        let start_of = |warp: usize| (warp * rounds + min(warp, longer)) * LANES;
        let (mut start, end) = (start_of(warp), if warp + 1 == warps { self.len } else { start_of(warp + 1) });
        // SAFETY: a stretch has `rounds` full rounds and at most one more, and every warp takes the same turns.
        unsafe {
            for _ in 0..rounds / Self::SHAPE.rounds {
                let share = Share::of_warp(Self::SHAPE, start);
                let fetched = self.input.fetch(share);
                for k in share.slots() {
                    if !self.add(self.input.item(&fetched, share, k)) {
                        return false;
                    }
                }
                start += Self::TILE;
            }
            for round in 0..intrinsics::opaque((rounds % Self::SHAPE.rounds) as u32 + 1) as usize {
                let i = start.saturating_add(round * LANES + thread::lane());
                if !self.add(if i < end { self.input.get(i) } else { Flagged::none() }) {
                    return false;
                }
            }
        }
        true
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<R: Read<Item = Flagged<(K, V)>>, K: Ordered, V: Plain, F: Operator<V>, T: Tuning> Kernel
    for Group<R, K, V, F, T>
{
    const THREADS: usize = T::THREADS;
    // Its blocks are small, so even four of them leave each thread 128 registers.
    const RESIDENT_BLOCKS: usize = resident::<T>(size_of::<V>() / 8);
    const SHARED_BYTES: usize = Self::SHARED.layout.bytes;

    #[inline]
    unsafe fn run(&self) {
        let (GroupShared { table, folds, started, .. }, block) = (Self::SHARED, intrinsics::block() as usize);
        // SAFETY: the whole block is here, and barriers part the steps. Some warp has started the fold of each key.
        unsafe {
            for slot in (thread::index()..started.len()).step_by(T::THREADS) {
                started.set(slot, false);
            }
            table.clear(T::THREADS);
            if !self.add_stretches() {
                if thread::index() == 0 {
                    self.counts.put(block, 0);
                    intrinsics::store_u32(self.overflowed.at(0), 1);
                }
                return;
            }
            intrinsics::barrier();
            for number in (thread::index()..table.count()).step_by(T::THREADS) {
                let mut fold = Flagged::none();
                for slot in (number..folds.len()).step_by(Self::CAPACITY) {
                    fold = fold.join(Flagged::lazy(started.get(slot), || folds.get(slot)), self.op);
                }
                self.groups.put(block * Self::CAPACITY + number, (table.keys.get(number), fold.value().assume_init()));
            }
            if thread::index() == 0 {
                self.counts.put(block, table.count() as u32);
            }
        }
    }
}
