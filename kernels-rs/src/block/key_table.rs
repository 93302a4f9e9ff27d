//! A hash table in shared memory, which gives each distinct key of a block a small number.

use super::{Shared, SharedLayout};
use crate::order::{Digits, Ordered, hash_within_bucket, scaled};
use crate::thread::{self, Items, intrinsics};

/// A slot holds one more than the number of its key, or 0. This bit says that it is taken.
const TAKEN: u32 = 1 << 15;
/// A warp probes for as long as its unluckiest lane, so most slots stay empty.
const SLOTS_PER_KEY: usize = 4;

/// Open addressing with linear probing. No key is reserved.
///
/// Barriers part the lookups from the insertions, so no thread waits for another to write a key. Once the keys have
/// all been seen, the lookups of a tile cost one barrier.
#[derive(Clone, Copy)]
pub struct KeyTable<K> {
    slots: Shared<u16>,
    /// The keys, by their numbers. They are numbered as they come, which differs from run to run.
    pub keys: Shared<K>,
    count: Shared<u32>,
}

impl<K: Ordered> KeyTable<K> {
    /// The shared memory that a key takes.
    pub const BYTES_PER_KEY: usize = SLOTS_PER_KEY * size_of::<u16>() + size_of::<K>();
    /// The largest capacity.
    pub const MOST_KEYS: usize = TAKEN as usize - 1;

    /// Adds a table for `capacity` keys, which is not 0, to a layout.
    pub const fn new(layout: &mut SharedLayout, capacity: usize) -> Self {
        Self { slots: layout.array(SLOTS_PER_KEY * capacity), keys: layout.array(capacity), count: layout.array(1) }
    }

    /// Empties the table. It includes a barrier.
    ///
    /// # Safety
    /// The whole block, of `threads` threads, calls it. The table is not in use.
    #[inline]
    pub unsafe fn clear(self, threads: usize) {
        // SAFETY: each word is one thread's, and the barrier comes before any use.
        unsafe {
            for slot in (2 * thread::index()..self.slots.len()).step_by(2 * threads) {
                self.word(slot).write(0);
            }
            if thread::index() == 0 {
                self.count.set(0, 0);
            }
            intrinsics::barrier();
        }
    }

    /// The number of keys, which is more than the capacity once the table has overflowed.
    ///
    /// # Safety
    /// The table has been cleared, and no other thread is past the first barrier of a later [`numbers`](Self::numbers).
    #[inline]
    pub unsafe fn count(self) -> usize {
        // SAFETY: the caller's promise.
        unsafe { self.count.get(0) as usize }
    }

    /// The numbers of this thread's keys, which are added if they are new. It includes a barrier.
    ///
    /// Of the first `len` keys, those count that have a bit in `present`. The others get 0. If the table overflows,
    /// every thread gets `None`.
    ///
    /// # Safety
    /// The whole block calls it. The table has been cleared, and has not overflowed since. Those keys are filled.
    #[inline]
    pub unsafe fn numbers(self, keys: &Items<K>, len: usize, present: u32) -> Option<Items<u32>> {
        // While a key is sought, this has the slot that it has come to.
        let (mut found, mut sought) = (Items::new(), present);
        // SAFETY: slots are read before the first barrier, and changed only atomically between it and the second.
        // A key is written there too, by the one thread that has its number.
        unsafe {
            for k in 0..len {
                let first_slot = || scaled(hash_within_bucket(keys.get(k).key()), self.slots.len() as u32);
                found.set(k, if present & (1 << k) != 0 { first_slot() } else { 0 });
            }
            loop {
                // The first slots are read together, so that their loads overlap.
                let mut held = Items::new();
                (0..len).for_each(|k| held.set(k, if sought & (1 << k) != 0 { self.held(found.get(k)) } else { 0 }));
                for k in 0..len {
                    if sought & (1 << k) != 0 {
                        let (is_known, place) = self.probe(found.get(k), held.get(k), keys.get(k));
                        found.set(k, place);
                        sought ^= u32::from(is_known) << k;
                    }
                }
                if !intrinsics::barrier_any(sought != 0) {
                    return Some(found);
                }
                for k in 0..len {
                    if sought & (1 << k) != 0 {
                        self.insert(found.get(k), keys.get(k));
                    }
                }
                intrinsics::barrier();
                if self.count() > self.keys.len() {
                    return None;
                }
            }
        }
    }

    /// The word that has a slot and its neighbour. Atomic operations need a whole one.
    #[inline]
    fn word(self, slot: usize) -> *mut u32 {
        self.slots.slot(slot & !1).cast()
    }

    /// # Safety
    /// Barriers part this from all insertions.
    #[inline]
    unsafe fn held(self, slot: u32) -> u32 {
        // SAFETY: the caller's promise.
        u32::from(unsafe { self.slots.get(slot as usize) })
    }

    /// Looks from `slot` on, given what that holds. Gives `true` and the number of the key, or `false` and the first
    /// empty slot.
    ///
    /// # Safety
    /// Barriers part this from all insertions, and the table has not overflowed.
    #[inline]
    unsafe fn probe(self, mut slot: u32, mut held: u32, key: K) -> (bool, u32) {
        // SAFETY: the caller's promise, so some slot is empty and the others have numbers.
        unsafe {
            while held != 0 {
                let number = held.wrapping_sub(TAKEN + 1);
                if Digits::ties(self.keys.get(number as usize).key(), key.key()) {
                    return (true, number);
                }
                slot = if slot + 1 == self.slots.len() as u32 { 0 } else { slot + 1 };
                held = self.held(slot);
            }
        }
        (false, slot)
    }

    /// Puts the key in a slot that was empty, unless another thread takes that slot first.
    ///
    /// # Safety
    /// Barriers part this from all lookups.
    #[inline]
    unsafe fn insert(self, slot: u32, key: K) {
        let (word, shift) = (self.word(slot as usize), (slot + u32::from(cfg!(target_endian = "big"))) % 2 * u16::BITS);
        // SAFETY: the caller's promise. Each number is given out once.
        unsafe {
            if intrinsics::shared_or(word, TAKEN << shift) & (TAKEN << shift) == 0 {
                let number = intrinsics::shared_add(self.count.slot(0), 1);
                if (number as usize) < self.keys.len() {
                    self.keys.set(number as usize, key);
                    intrinsics::shared_or(word, (number + 1) << shift);
                }
            }
        }
    }
}
