//! Decoupled look-back: each tile learns the fold of all tiles before it, in the same pass that reads them.
//!
//! Tiles form groups of 32. Every tile posts its sum. The last tile of a group posts the group's sum, and the first
//! posts the fold of all groups before. One warp folds the tile's predecessors in its group, in a fixed tree; another
//! folds group sums from left to right, from the nearest posted fold. Every route gives the same bits, so float
//! results repeat, and a tile waits for at most two hand-overs however many tiles are in flight.
//!
//! A posted value is split into 32-bit words, each in an atomic 64-bit word with its own "ready" bit, and is written
//! once. So a reader needs no fence: if every word is ready, the value is whole.

use super::{Shared, claim_tile};
use crate::range::Address;
use crate::thread::words::Words;
use crate::thread::{self, Choice, LANES, intrinsics, lane};
use crate::warp;
use core::marker::PhantomData;
use core::mem::MaybeUninit;

const READY: u64 = 1 << 32;
const PAUSE_NANOSECONDS: u32 = 40;
/// Words before the first group. The ticket counter has a cache line to itself.
const HEADER: usize = 16;
/// A group's slots: one for each tile but the last, the group's sum, and the fold of the groups before.
const SLOTS: usize = LANES + 1;
const GROUP_SUM: usize = LANES - 1;
const BEFORE_GROUP: usize = LANES;

/// The device memory through which the tiles of one launch pass their sums.
#[derive(Clone, Copy)]
pub struct LookBack<T> {
    words: Address<u64>,
    ordered: bool,
    sum: PhantomData<T>,
}

/// The shared memory of a [`LookBack`].
#[derive(Clone, Copy)]
pub struct Relay<T> {
    ticket: Shared<u32>,
    folds: Shared<T>,
}

impl<T: Copy> Relay<T> {
    /// From byte `offset` on.
    pub const fn at(offset: usize) -> Self {
        let ticket = Shared::at(offset, 1);
        Self { ticket, folds: Shared::at(ticket.end(), 2) }
    }

    /// The first byte after it.
    pub const fn end(self) -> usize {
        self.folds.end()
    }
}

impl<T: Copy> LookBack<T> {
    /// How many zeroed words a launch of `tiles` blocks needs.
    pub const fn words(tiles: usize) -> usize {
        if tiles <= 1 { 0 } else { HEADER + tiles.div_ceil(LANES) * SLOTS * Words::<T>::COUNT }
    }

    /// A look-back on [`words`](Self::words) zeroed words, for blocks of at least two warps.
    ///
    /// If `ordered`, what a tile read before it posted is ordered before what later tiles write after their look-back.
    pub fn new(words: Address<u64>, ordered: bool) -> Self {
        Self { words, ordered, sum: PhantomData }
    }

    /// The number of this block's tile.
    ///
    /// # Safety
    /// The whole block calls it, once, before any other method.
    #[inline]
    pub unsafe fn claim(&self, relay: Relay<T>) -> usize {
        // SAFETY: the first word is the counter.
        unsafe { claim_tile(self.words.at(0).cast(), relay.ticket) }
    }

    /// Lets later tiles see this tile's sum.
    ///
    /// # Safety
    /// The whole block calls it. The sum is initialised in thread 0, unless the tile is the last.
    #[inline]
    pub unsafe fn post(&self, tile: usize, sum: MaybeUninit<T>) {
        if thread::index() == 0 && tile % LANES != GROUP_SUM && !is_last(tile) {
            // SAFETY: the slot is this tile's.
            unsafe { self.send(tile / LANES, tile % LANES, sum) }
        }
    }

    /// The fold of the tiles before this one. It includes a barrier.
    ///
    /// # Safety
    /// The whole block calls it, after [`post`](Self::post) and with the same sum.
    #[inline]
    pub unsafe fn prefix(
        &self,
        relay: Relay<T>,
        tile: usize,
        sum: MaybeUninit<T>,
        op: impl Fn(T, T) -> T,
    ) -> Choice<T> {
        let (group, rank) = (tile / LANES, tile % LANES);
        // SAFETY: each branch is taken by a whole warp, and a fold is only read if its branch wrote it.
        unsafe {
            if thread::warp() == 0 && rank > 0 {
                let fold = self.fold_tiles(group, rank, &op);
                if lane() == 0 {
                    relay.folds.write(1, fold);
                    if rank == GROUP_SUM && !is_last(tile) {
                        let total = MaybeUninit::new(op(fold.assume_init(), sum.assume_init()));
                        // Nothing comes before group 0, so its sum is already the fold that group 1 needs.
                        let (group, slot) = if group == 0 { (1, BEFORE_GROUP) } else { (group, GROUP_SUM) };
                        self.send(group, slot, total);
                    }
                }
            } else if thread::warp() == 1 && group > 0 {
                let fold = self.fold_groups(group, &op);
                if lane() == 0 {
                    relay.folds.write(0, fold);
                    if rank == 0 && group > 1 {
                        self.send(group, BEFORE_GROUP, fold);
                    }
                }
            }
            intrinsics::barrier();
            let groups = Choice::from_parts(group > 0, relay.folds.read(0));
            groups.join(Choice::from_parts(rank > 0, relay.folds.read(1)), op)
        }
    }

    /// In lane 0, the fold of the first `rank` tiles of a group.
    #[inline]
    unsafe fn fold_tiles(&self, group: usize, rank: usize, op: impl Fn(T, T) -> T) -> MaybeUninit<T> {
        // SAFETY: the whole warp is here, and the loop ends only when the first `rank` lanes have a value.
        unsafe {
            loop {
                let sum = if lane() < rank { self.receive(group, lane()) } else { Choice::none() };
                if intrinsics::ballot(lane() < rank && !sum.is_kept()) == 0 {
                    self.acquire();
                    return warp::reduce(sum.value(), rank, op);
                }
                intrinsics::pause(PAUSE_NANOSECONDS);
            }
        }
    }

    /// The fold of all groups before `group`, which is not 0. Lane `n` watches the group `n` before it.
    #[inline]
    unsafe fn fold_groups(&self, group: usize, op: impl Fn(T, T) -> T) -> MaybeUninit<T> {
        // SAFETY: the whole warp is here, and only values that the ballots show to be ready are used.
        unsafe {
            loop {
                let (mut before, mut sum) = (Choice::none(), Choice::none());
                if lane() < group {
                    before = self.receive(group - lane(), BEFORE_GROUP);
                    sum = self.receive(group - lane(), GROUP_SUM);
                }
                let nearest = intrinsics::ballot(before.is_kept()).trailing_zeros() as usize;
                let gap = intrinsics::ballot(lane() > 0 && !sum.is_kept()).trailing_zeros() as usize;
                if nearest < gap {
                    self.acquire();
                    let mut fold = warp::shuffle(before.value(), nearest);
                    for back in (1..intrinsics::opaque(nearest as u32 + 1)).rev() {
                        fold.write(op(fold.assume_init(), warp::shuffle(sum.value(), back as usize).assume_init()));
                    }
                    return fold;
                }
                intrinsics::pause(PAUSE_NANOSECONDS);
            }
        }
    }

    /// Orders what each lane has received before what any lane does next.
    #[inline]
    unsafe fn acquire(&self) {
        if self.ordered {
            intrinsics::fence();
            // SAFETY: the whole warp is here.
            unsafe { intrinsics::warp_barrier() }
        }
    }

    #[inline]
    fn word(&self, group: usize, slot: usize, k: usize) -> *mut u64 {
        self.words.at(HEADER + (group * SLOTS + slot) * Words::<T>::COUNT + k)
    }

    #[inline]
    unsafe fn send(&self, group: usize, slot: usize, value: MaybeUninit<T>) {
        if self.ordered {
            intrinsics::fence();
        }
        let words = Words::of(value);
        for k in 0..Words::<T>::COUNT {
            // SAFETY: the group is one of the launch's.
            unsafe { intrinsics::store_u64(self.word(group, slot, k), READY | u64::from(words.get(k))) }
        }
    }

    #[inline]
    unsafe fn receive(&self, group: usize, slot: usize) -> Choice<T> {
        let (mut words, mut ready) = (Words::of(MaybeUninit::uninit()), READY);
        for k in 0..Words::<T>::COUNT {
            // SAFETY: the group is one of the launch's.
            let word = unsafe { intrinsics::load_u64(self.word(group, slot, k)) };
            words.set(k, word as u32);
            ready &= word;
        }
        // SAFETY: ready words are those of a posted value.
        unsafe { Choice::from_parts(ready != 0, words.value()) }
    }
}

#[inline]
fn is_last(tile: usize) -> bool {
    tile + 1 == intrinsics::blocks() as usize
}
