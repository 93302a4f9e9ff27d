//! A stable sort of a few thousand items, by comparing each with every other.
//!
//! That is far more work than merging, but a whole GPU shares it, where a merge would have one multiprocessor. Each block
//! finds the ranks of 32 items, and the last block to finish moves all of them.

use crate::block::{Shared, arrives_last};
use crate::entry::Kernel;
use crate::fault::KernelFault;
use crate::range::{Address, Read, Write};
use crate::thread::{self, Flagged, Items, LANES, intrinsics, lane};
use crate::{Plain, Relation, warp};

const THREADS: usize = 1024;
const WARPS: usize = THREADS / LANES;
/// The items that a thread of the last block moves.
const MOVED: usize = 6;

/// The most items.
pub const MOST_ITEMS: usize = MOVED * THREADS;
/// The most bytes of an item, and of its key.
pub const LARGEST_ITEM: usize = 16;

/// Sorts the data, or leaves it as it is and reports a fault. The grid has a block for each 32 items.
#[derive(Clone, Copy)]
pub struct RankSort<D, K, F> {
    /// The number of items: from 1 to [`MOST_ITEMS`].
    pub len: u32,
    /// The items.
    pub data: D,
    /// The key of an item.
    pub key: K,
    /// The order of keys.
    pub less: F,
    /// A zeroed word for each rank, which gets one more than the index of its item, and one for the blocks.
    pub words: Address<u32>,
    /// What to report if two items have one rank, and the call's slot for that.
    pub fault: (KernelFault, Address<u32>),
}

impl<D: Read + Write, Key: Plain, K: Fn(D::Item) -> Key, F: Relation<Key>> RankSort<D, K, F> {
    /// For each warp and lane, how many of the warp's items come before the lane's.
    const COUNTS: Shared<u32> = Shared::alone(THREADS);

    /// The key of this lane's item in a group of 32, or of the last item.
    ///
    /// # Safety
    /// The items are live.
    #[inline]
    unsafe fn key_in(&self, group: u32) -> Key {
        // SAFETY: the index is below the length.
        (self.key)(unsafe { self.data.get((group * LANES as u32 + lane() as u32).min(self.len - 1) as usize) })
    }

    /// How many items of this warp's groups come before the lane's own.
    ///
    /// # Safety
    /// The whole warp calls it.
    #[inline]
    unsafe fn count(&self) -> u32 {
        let (block, mut group, mut count) = (intrinsics::block(), thread::warp() as u32, 0);
        // SAFETY: the whole warp takes each turn, and every lane has a key.
        unsafe {
            let (own, mut next) = (self.key_in(block), self.key_in(group));
            while group < intrinsics::blocks() {
                let keys =
                    core::mem::MaybeUninit::new(core::mem::replace(&mut next, self.key_in(group + WARPS as u32)));
                let other = |lane: usize| warp::shuffle(keys, lane).assume_init();
                let (after_ties, before_ties) = (|other| !(self.less)(own, other), |other| (self.less)(other, own));
                count += if group < block {
                    (0..LANES).map(|k| u32::from(after_ties(other(k)))).sum()
                } else if group > block && (group + 1) * LANES as u32 <= self.len {
                    (0..LANES).map(|k| u32::from(before_ties(other(k)))).sum()
                } else {
                    let is_before = |k: usize, other| {
                        if group == block && k <= lane() { k < lane() && after_ties(other) } else { before_ties(other) }
                    };
                    let live = (self.len - group * LANES as u32).min(LANES as u32) as usize;
                    (0..live).map(|k| u32::from(is_before(k, other(k)))).sum::<u32>()
                };
                group += WARPS as u32;
            }
        }
        count
    }

    /// Moves each item to its rank, if every rank has one.
    ///
    /// # Safety
    /// The whole block calls it, when all others have finished.
    #[inline]
    unsafe fn move_all(&self) {
        let (mut items, mut is_lost) = (Items::new(), false);
        let rank = |k: usize| k * THREADS + thread::index();
        // SAFETY: a word that is not 0 names an item, and no two name the same. All are read before any is written.
        unsafe {
            let is_live = |k| rank(k) < intrinsics::opaque(self.len) as usize;
            let words: [u32; MOVED] =
                core::array::from_fn(|k| if is_live(k) { intrinsics::load_u32(self.words.at(rank(k))) } else { 1 });
            for (k, word) in words.into_iter().enumerate() {
                items.set(k, Flagged::lazy(word > 0 && is_live(k), || self.data.get(word as usize - 1)).value());
                is_lost |= word == 0;
            }
            if intrinsics::barrier_any(is_lost) {
                return intrinsics::store_u32(self.fault.1.at(0), self.fault.0 as u32);
            }
            for k in 0..MOVED {
                if is_live(k) {
                    self.data.put(rank(k), items.get(k).assume_init());
                }
            }
        }
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<D: Read + Write, Key: Plain, K: Fn(D::Item) -> Key + Plain, F: Relation<Key>> Kernel for RankSort<D, K, F> {
    const THREADS: usize = THREADS;
    const SHARED_BYTES: usize = Self::COUNTS.end();

    #[inline]
    unsafe fn run(&self) {
        let index = intrinsics::block() * LANES as u32 + thread::index() as u32;
        // SAFETY: barriers part the uses of the counts, and the ranks from the block's arrival. An item is not counted
        // before itself, so a rank is below the length.
        unsafe {
            Self::COUNTS.set(thread::index(), self.count());
            intrinsics::barrier();
            if thread::index() < LANES && index < self.len {
                let rank: u32 = (0..WARPS).map(|warp| Self::COUNTS.get(warp * LANES + lane())).sum();
                intrinsics::store_u32(self.words.at(rank as usize), index + 1);
            }
            intrinsics::barrier();
            if intrinsics::barrier_any(thread::index() == 0 && arrives_last(self.words.at(self.len as usize))) {
                self.move_all();
            }
        }
    }
}
