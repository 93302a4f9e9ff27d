//! A fold in shared memory for each number that a [`KeyTable`](super::KeyTable) gives out.
//!
//! There are four ways to add a value, and with each the results repeat:
//!
//! - *In turns*, which keeps the order. Lanes with the same number fold their values by shuffles, and the warps then add
//!   the results one after another.
//! - *By warps*, for an operator that commutes, in place of turns. While there is room, each warp has a fold of each
//!   number. The first warp's are the common folds, into which the others are later merged.
//! - *Atomically*, for sums of integers, in place of turns. No warp waits for another.
//! - *Privately*, for an operator that commutes. While the numbers are few, the same memory has room for a fold of each
//!   in every thread. These are later merged into the common folds, in one of the other ways.

use super::{Shared, SharedLayout};
use crate::aggregate::{Aggregate, operator};
use crate::thread::{self, Flagged, Items, LANES, intrinsics, min};
use crate::warp;
use core::marker::PhantomData;
use core::mem::MaybeUninit;

/// The folds of a block, by the aggregate `A`.
#[derive(Clone, Copy)]
pub struct KeyFolds<V, A> {
    folds: Shared<V>,
    /// Which folds have had a value. Atomic additions leave it alone.
    started: Shared<bool>,
    threads: usize,
    aggregate: PhantomData<A>,
}

/// A thread's values of a tile, each with the number of its key. Each warp has adjacent rounds of one for each lane.
pub struct Numbered<V: Copy> {
    /// A constant.
    pub rounds: usize,
    /// A bit for each round in which this thread has a value.
    pub present: u32,
    /// Each is below the capacity, with or without a value.
    pub numbers: Items<u32>,
    /// Those that are present are initialised.
    pub values: Items<MaybeUninit<V>>,
}

impl<V: Copy> Numbered<V> {
    /// Calls `f` with each number and value that is present.
    ///
    /// # Safety
    /// The fields are as their docs say.
    #[inline]
    unsafe fn for_each(&self, f: impl Fn(usize, V)) {
        for k in 0..self.rounds {
            if self.present & (1 << k) != 0 {
                // SAFETY: the caller's promise.
                unsafe { f(self.numbers.get(k) as usize, self.values.get(k).assume_init()) }
            }
        }
    }
}

impl<V: Copy, A: Aggregate<V>> KeyFolds<V, A> {
    /// The shared memory that a number takes.
    pub const BYTES_PER_KEY: usize = size_of::<V>() + size_of::<bool>();
    /// Whether a common fold is the words of a sum, which lie in its slot.
    const IS_ATOMIC: bool =
        A::WORDS > 0 && A::WORDS * size_of::<u32>() <= size_of::<V>() && align_of::<V>() >= align_of::<u32>();

    /// Adds folds for `capacity` numbers to the layout of a block of `threads` threads.
    pub const fn new(layout: &mut SharedLayout, capacity: usize, threads: usize) -> Self {
        Self { folds: layout.array(capacity), started: layout.array(capacity), threads, aggregate: PhantomData }
    }

    /// How many numbers can have private folds. Their common folds all lie among the private ones of number 0.
    pub const fn most_private(self) -> usize {
        if A::COMMUTES { min(self.folds.len() / self.threads, self.threads) } else { 0 }
    }

    /// How many numbers can have a fold in each warp.
    pub const fn most_by_warps(self) -> usize {
        if A::COMMUTES && !Self::IS_ATOMIC { self.folds.len() / (self.threads / LANES) } else { 0 }
    }

    #[inline]
    fn word(self, slot: usize, k: usize) -> *mut u32 {
        self.folds.slot(slot).cast::<u32>().wrapping_add(k % A::WORDS)
    }

    /// # Safety
    /// The slot is this thread's for now.
    #[inline]
    unsafe fn empty(self, slot: usize) {
        // SAFETY: the caller's promise, and the words lie in the slot.
        unsafe {
            self.started.set(slot, false);
            if const { Self::IS_ATOMIC } {
                (0..A::WORDS).for_each(|k| self.word(slot, k).write(0));
            }
        }
    }

    /// Empties the folds.
    ///
    /// # Safety
    /// The whole block calls it. The folds are not in use, until after a barrier.
    #[inline]
    pub unsafe fn clear(self) {
        for slot in (thread::index()..self.started.len()).step_by(self.threads) {
            // SAFETY: each slot is one thread's.
            unsafe { self.empty(slot) };
        }
    }

    /// The fold of a number.
    ///
    /// # Safety
    /// It has had a value, no private folds are left, and a barrier has passed since the last addition.
    #[inline]
    pub unsafe fn get(self, number: usize) -> V {
        // SAFETY: the caller's promise.
        unsafe {
            if const { Self::IS_ATOMIC } {
                A::from_words(|k| self.word(number, k).read())
            } else {
                self.folds.get(number)
            }
        }
    }

    /// # Safety
    /// The folds have been cleared, and the slot is this thread's for now. If it `is_old`, it has had a value.
    #[inline]
    unsafe fn add_alone(self, slot: usize, is_old: bool, value: V, aggregate: A) {
        // SAFETY: the caller's promise.
        unsafe {
            // Other warps may wait for this, so an old fold is spared a load on which the next would depend.
            let is_started = is_old || self.started.slot(slot).replace(true);
            self.folds.set(slot, if is_started { aggregate.fold(self.folds.get(slot), value) } else { value });
        }
    }

    /// Adds values to this thread's own folds.
    ///
    /// # Safety
    /// Their numbers are below [`most_private`](Self::most_private). The folds have been cleared, and no common one has
    /// had a value.
    #[inline]
    pub unsafe fn add_privately(self, tile: Numbered<V>, aggregate: A) {
        // SAFETY: the caller's promise.
        unsafe { tile.for_each(|number, value| self.add_alone(self.private(number), false, value, aggregate)) }
    }

    #[inline]
    fn private(self, number: usize) -> usize {
        number * self.threads + thread::index()
    }

    /// Ends the private folds, whose numbers are below `count`. It includes barriers, unless `count` is 0.
    ///
    /// # Safety
    /// The whole block calls it, once, before any [`add`](Self::add). `count` is at most
    /// [`most_private`](Self::most_private).
    #[inline]
    pub unsafe fn merge_private(self, count: usize, aggregate: A) {
        for number in 0..intrinsics::opaque(count as u32) {
            let (slot, mut numbers, mut values) = (self.private(number as usize), Items::new(), Items::new());
            // SAFETY: the private folds of number 0 are taken out before any common one is written.
            unsafe {
                let present = u32::from(self.started.get(slot));
                numbers.set(0, number);
                values.set(0, self.folds.read(slot));
                self.empty(slot);
                intrinsics::barrier();
                self.add(Numbered { rounds: 1, present, numbers, values }, 0, false, aggregate);
            }
        }
    }

    /// Merges the warps' folds of the numbers below `count` into the common ones. It includes barriers.
    ///
    /// # Safety
    /// The whole block calls it, once, when no private folds are left. `count` is at most
    /// [`most_by_warps`](Self::most_by_warps).
    #[inline]
    pub unsafe fn merge_warps(self, count: usize, aggregate: A) {
        // SAFETY: between the barriers, all slots of a number are one thread's.
        unsafe {
            intrinsics::barrier();
            for number in (thread::index()..count).step_by(self.threads) {
                for warp in 1..intrinsics::opaque((self.threads / LANES) as u32) {
                    let slot = warp as usize * self.most_by_warps() + number;
                    if self.started.slot(slot).replace(false) {
                        self.add_alone(number, false, self.folds.get(slot), aggregate);
                    }
                }
            }
            intrinsics::barrier();
        }
    }

    /// Adds the values of a tile to the common folds, or `by_warps`. It may include barriers.
    ///
    /// # Safety
    /// The whole block calls it. The folds have been cleared, and those that it adds to are no longer private. Each
    /// number below `known` has had a value. If `by_warps`, all numbers are below
    /// [`most_by_warps`](Self::most_by_warps) and the warps have not been merged; otherwise they have no folds left.
    #[inline]
    pub unsafe fn add(self, tile: Numbered<V>, known: usize, by_warps: bool, aggregate: A) {
        // SAFETY: the caller's promise. Until the folds are read, the words of common ones are only used atomically.
        unsafe {
            if const { Self::IS_ATOMIC } {
                tile.for_each(|number, value| {
                    A::add_words(value, |k, bits| intrinsics::shared_add(self.word(number, k), bits));
                });
            } else {
                let (first, turn, turns, known) = if by_warps {
                    (thread::warp() * self.most_by_warps(), 0, 1, 0)
                } else {
                    (0, thread::warp(), self.threads / LANES, known)
                };
                self.add_in_turns(tile, (first, known), (turn, turns), aggregate);
            }
        }
    }

    /// Adds to the folds from `first` on, in this warp's turn.
    ///
    /// # Safety
    /// As for [`add`](Self::add). All warps have the same number of turns, and those with one turn have different
    /// folds.
    #[inline]
    unsafe fn add_in_turns(
        self,
        tile: Numbered<V>,
        (first, known): (usize, usize),
        (own, turns): (usize, usize),
        aggregate: A,
    ) {
        let (Numbered { rounds, present, numbers, mut values }, mut leads) = (tile, 0);
        // SAFETY: the whole block is here. In a round one lane has each number, and barriers part rounds and turns.
        unsafe {
            for k in 0..rounds {
                let peers = warp::peers_below(numbers.get(k), self.folds.len());
                let value = Flagged::from_parts(present & (1 << k) != 0, values.get(k));
                let fold = warp::reduce_peers(value, peers, operator(aggregate));
                values.set(k, fold.value());
                leads |= u32::from(fold.is_kept()) << k;
            }
            for turn in 0..intrinsics::opaque(turns as u32) {
                if turn as usize == own {
                    for k in 0..rounds {
                        if leads & (1 << k) != 0 {
                            let (number, value) = (numbers.get(k), values.get(k).assume_init());
                            self.add_alone(first + number as usize, number < known as u32, value, aggregate);
                        }
                        intrinsics::warp_barrier();
                    }
                }
                intrinsics::barrier();
            }
        }
    }
}
