//! A hash table in shared memory, which gives each distinct key of a block a small number.

use super::{Shared, SharedLayout};
use crate::order::{Digits, Ordered, hash, scaled};
use crate::thread::{self, Flagged, intrinsics};

/// A slot holds one more than the number of its key, or 0. The bits from this one up count the threads that claimed it.
const CLAIM: u32 = 1 << 16;
const SLOTS_PER_KEY: usize = 2;

/// Open addressing with linear probing. No key is reserved.
///
/// Barriers part the lookups from the insertions, so no thread waits for another to write a key. Once the keys have
/// all been seen, a lookup costs one barrier.
#[derive(Clone, Copy)]
pub struct KeyTable<K> {
    slots: Shared<u32>,
    /// The keys, by their numbers. They are numbered as they come, which differs from run to run.
    pub keys: Shared<K>,
    count: Shared<u32>,
}

impl<K: Ordered> KeyTable<K> {
    /// The shared memory that a key takes.
    pub const BYTES_PER_KEY: usize = SLOTS_PER_KEY * size_of::<u32>() + size_of::<K>();

    /// Adds a table for `capacity` keys to a layout: at least one, and fewer than 2^16.
    pub const fn new(layout: &mut SharedLayout, capacity: usize) -> Self {
        Self { slots: layout.array(SLOTS_PER_KEY * capacity), keys: layout.array(capacity), count: layout.array(1) }
    }

    /// Empties the table. It includes a barrier.
    ///
    /// # Safety
    /// The whole block, of `threads` threads, calls it. The table is not in use.
    #[inline]
    pub unsafe fn clear(self, threads: usize) {
        // SAFETY: each slot is one thread's, and the barrier comes before any use.
        unsafe {
            for slot in (thread::index()..self.slots.len()).step_by(threads) {
                self.slots.set(slot, 0);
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
    /// The table has been cleared, and no other thread is past the first barrier of a later [`number`](Self::number).
    #[inline]
    pub unsafe fn count(self) -> usize {
        // SAFETY: the caller's promise.
        unsafe { self.count.get(0) as usize }
    }

    /// The number of this thread's key, which is added if it is new; 0 if it has none. It includes a barrier.
    ///
    /// If the table overflows, every thread gets `None`.
    ///
    /// # Safety
    /// The whole block calls it. The table has been cleared, and has not overflowed since.
    #[inline]
    pub unsafe fn number(self, key: Flagged<K>) -> Option<u32> {
        let mut slot = key.kept().map_or(0, |key| scaled(hash(key.key(), 0), self.slots.len() as u32));
        let (mut sought, mut number) = (key, 0);
        // SAFETY: slots are read before the first barrier, and changed only atomically between it and the second.
        // A key is written there too, by the one thread that has its number. Half of the slots stay empty.
        unsafe {
            loop {
                while let Some(key) = sought.kept() {
                    let Some(found) = (self.slots.get(slot as usize) % CLAIM).checked_sub(1) else { break };
                    if Digits::ties(self.keys.get(found as usize).key(), key.key()) {
                        (sought, number) = (Flagged::from_parts(false, sought.value()), found);
                    }
                    slot = if slot + 1 == self.slots.len() as u32 { 0 } else { slot + 1 };
                }
                // rustc would copy the barrier into both branches of a flag that is tested on either side of it.
                if !intrinsics::barrier_any(intrinsics::opaque_flag(sought.is_kept())) {
                    return Some(number);
                }
                self.insert(slot, sought);
                intrinsics::barrier();
                if self.count() > self.keys.len() {
                    return None;
                }
            }
        }
    }

    /// Puts the key in a slot that was empty, unless another thread claims that slot first.
    ///
    /// # Safety
    /// Barriers part this from all lookups.
    #[inline]
    unsafe fn insert(self, slot: u32, key: Flagged<K>) {
        // SAFETY: the caller's promise. Each number is given out once.
        unsafe {
            if let Some(key) = key.kept()
                && intrinsics::shared_add(self.slots.slot(slot as usize), CLAIM) == 0
            {
                let number = intrinsics::shared_add(self.count.slot(0), 1);
                if (number as usize) < self.keys.len() {
                    self.keys.set(number as usize, key);
                    intrinsics::shared_add(self.slots.slot(slot as usize), number + 1);
                }
            }
        }
    }
}
