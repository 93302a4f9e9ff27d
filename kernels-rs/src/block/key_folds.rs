//! A fold in shared memory for each number that a [`KeyTable`](super::KeyTable) gives out.
//!
//! No value is added atomically, so the operator may be any, and float results repeat. There are two ways to add:
//!
//! - *In turns*, which keeps the order. Lanes with the same number fold their values by shuffles, and the warps then add
//!   the results one after another.
//! - *Privately*, for an operator that commutes. While the numbers are few, the same memory has room for a fold of each
//!   in every thread, and no thread needs another.

use super::{Shared, SharedLayout};
use crate::thread::{self, Flagged, Items, LANES, intrinsics, min};
use crate::warp;
use core::mem::MaybeUninit;

/// The folds of a block.
#[derive(Clone, Copy)]
pub struct KeyFolds<V> {
    folds: Shared<V>,
    /// Which folds have had a value.
    started: Shared<bool>,
    threads: usize,
}

impl<V: Copy> KeyFolds<V> {
    /// The shared memory that a number takes.
    pub const BYTES_PER_KEY: usize = size_of::<V>() + size_of::<bool>();

    /// Adds folds for `capacity` numbers to the layout of a block of `threads` threads.
    pub const fn new(layout: &mut SharedLayout, capacity: usize, threads: usize) -> Self {
        Self { folds: layout.array(capacity), started: layout.array(capacity), threads }
    }

    /// How many numbers can have private folds. Their common folds all lie among the private ones of number 0.
    pub const fn most_private(self) -> usize {
        min(self.folds.len() / self.threads, self.threads)
    }

    /// Empties the folds.
    ///
    /// # Safety
    /// The whole block calls it. The folds are not in use, until after a barrier.
    #[inline]
    pub unsafe fn clear(self) {
        for slot in (thread::index()..self.started.len()).step_by(self.threads) {
            // SAFETY: each slot is one thread's.
            unsafe { self.started.set(slot, false) };
        }
    }

    /// The fold of a number.
    ///
    /// # Safety
    /// It has had a value, and no private folds are left.
    #[inline]
    pub unsafe fn get(self, number: usize) -> V {
        // SAFETY: the caller's promise, and the last turn ended with a barrier.
        unsafe { self.folds.get(number) }
    }

    /// # Safety
    /// The folds have been cleared, and the slot is this thread's for now. If it `is_old`, it has had a value.
    #[inline]
    unsafe fn add(self, slot: usize, is_old: bool, value: V, op: impl Fn(V, V) -> V) {
        // SAFETY: the caller's promise.
        unsafe {
            // Other warps wait for this, so an old fold is spared a load on which the next would depend.
            let is_started = is_old || self.started.slot(slot).replace(true);
            self.folds.set(slot, if is_started { op(self.folds.get(slot), value) } else { value });
        }
    }

    /// Adds a value to this thread's own fold of a number.
    ///
    /// # Safety
    /// The number is below [`most_private`](Self::most_private). The folds have been cleared, and no turn has been taken.
    #[inline]
    pub unsafe fn add_privately(self, number: u32, value: V, op: impl Fn(V, V) -> V) {
        // SAFETY: the caller's promise.
        unsafe { self.add(number as usize * self.threads + thread::index(), false, value, op) }
    }

    /// Ends the private folds, whose numbers are below `count`. It includes barriers, unless `count` is 0.
    ///
    /// # Safety
    /// The whole block calls it, once, before any turn. `count` is at most [`most_private`](Self::most_private).
    #[inline]
    pub unsafe fn merge_private(self, count: usize, op: impl Fn(V, V) -> V + Copy) {
        for number in 0..intrinsics::opaque(count as u32) {
            let (slot, mut numbers, mut values) =
                (number as usize * self.threads + thread::index(), Items::new(), Items::new());
            // SAFETY: the private folds of number 0 are taken out before any common one is written.
            unsafe {
                let present = u32::from(self.started.get(slot));
                numbers.set(0, number);
                values.set(0, self.folds.read(slot));
                self.started.set(slot, false);
                intrinsics::barrier();
                self.add_in_turns(&numbers, values, 1, present, 0, op);
            }
        }
    }

    /// Adds the values of a tile, in its order. Each warp has `rounds` adjacent rounds of one item for each lane. Those
    /// of this thread count that have a bit in `present`. It ends with a barrier.
    ///
    /// # Safety
    /// The whole block calls it. The folds have been cleared, and no private ones are left. The numbers are filled, and
    /// below the capacity. The values that count are initialised. Each number below `known` has had a value.
    #[inline]
    pub unsafe fn add_in_turns(
        self,
        numbers: &Items<u32>,
        mut values: Items<MaybeUninit<V>>,
        rounds: usize,
        present: u32,
        known: usize,
        op: impl Fn(V, V) -> V + Copy,
    ) {
        let mut leads = 0;
        // SAFETY: the whole block is here. In a round one lane has each number, and barriers part rounds and turns.
        unsafe {
            for k in 0..rounds {
                let peers = warp::peers_below(numbers.get(k), self.folds.len());
                let fold = warp::reduce_peers(Flagged::from_parts(present & (1 << k) != 0, values.get(k)), peers, op);
                values.set(k, fold.value());
                leads |= u32::from(fold.is_kept()) << k;
            }
            for turn in 0..intrinsics::opaque((self.threads / LANES) as u32) {
                if turn as usize == thread::warp() {
                    for k in 0..rounds {
                        if leads & (1 << k) != 0 {
                            let number = numbers.get(k);
                            self.add(number as usize, number < known as u32, values.get(k).assume_init(), op);
                        }
                        intrinsics::warp_barrier();
                    }
                }
                intrinsics::barrier();
            }
        }
    }
}
