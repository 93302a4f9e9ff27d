//! Grouping: each part has a hash table of its own, which holds its keys and their folds in the output.

use super::*;
use crate::Ordered;
use crate::primitive::{CopyAndGroup, ForEach, Group};
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use scramjet_kernels::aggregate::Aggregate;
use scramjet_kernels::kernel::group::Grouping;
use scramjet_kernels::order::{Digits, hash, scaled};
use scramjet_kernels::range::Flagged;

const MOST_PARTS: usize = 64;
const SHORTEST_PART: usize = 1 << 16;
/// A table of more keys falls out of the core's cache. The numbers of these fit a slot.
const MOST_KEYS: usize = 1 << 14;
const SLOTS_PER_KEY: usize = 2;
/// The items between two looks at whether any part has overflowed.
const BATCH: usize = 4096;

// SAFETY: each part writes within its own stretch of the output, and the stretches are then moved together.
unsafe impl<R: Read<Item = Flagged<(K, V)>>, K: Ordered, V: Plain, A: Aggregate<V>> OnCpu for Group<R, K, V, A> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<Grouping> {
        let Self { len, input, aggregate, keys, values, room } = self;
        let part_len = len.div_ceil((len / SHORTEST_PART).clamp(1, MOST_PARTS)).max(1);
        let parts = len.div_ceil(part_len);
        let capacity = (room / parts.max(1)).min(MOST_KEYS);
        let width = SLOTS_PER_KEY * capacity + 1;
        let (slots, counts): (Memory<u16>, Memory<usize>) = (scratch.columns(parts * width)?, scratch.columns(parts)?);
        let overflowed = &AtomicBool::new(false);

        // SAFETY: a part is live, and has its own count, slots and stretch of the output.
        let fold_part = move |part: usize| unsafe {
            let (keys, values) = (keys.0.at(part * capacity), values.0.at(part * capacity));
            let mut table = Table { slots: slots.0.at(part * width), width, keys, values, capacity, count: 0 };
            table.slots.write_bytes(0, width);
            let indices = piece(0..len, part_len, part);
            for batch in (0..indices.len().div_ceil(BATCH)).take_while(|_| !overflowed.load(Relaxed)) {
                let add = |(), item: Flagged<(K, V)>| _ = item.map(|(key, value)| table.add(key, value, aggregate));
                input.fold(piece(indices.clone(), BATCH, batch), (), add);
                if table.count > capacity {
                    overflowed.store(true, Relaxed);
                }
            }
            counts.put(part, table.count);
        };
        parallel_for(cores, parts, part_len, &move |some| some.for_each(fold_part));
        if overflowed.load(Relaxed) {
            return Ok(Grouping::NeedsSort);
        }
        // SAFETY: each part has filled that many slots, which move towards the front.
        Ok(Grouping::Groups((0..parts).fold(0, |before, part| unsafe {
            keys.0.at(before).copy_from(keys.0.at(part * capacity), counts.get(part));
            values.0.at(before).copy_from(values.0.at(part * capacity), counts.get(part));
            before + counts.get(part)
        })))
    }
}

// SAFETY: it fills the copy, and reports too many groups.
unsafe impl<R: Read, W: Write<Item = R::Item>, K: Plain, V: Plain, A: Plain> OnCpu for CopyAndGroup<R, W, K, V, A> {
    /// The CPU has no buckets, and never asks for them.
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<Grouping> {
        let Self { group: Group { len, input, .. }, copy } = self;
        // SAFETY: the caller's promise.
        unsafe { ForEach { len, input, output: copy }.run(cores, scratch) }.map(|()| Grouping::NeedsSort)
    }
}

/// Open addressing with linear probing. A slot holds one more than the number of its key, or 0.
struct Table<K, V> {
    slots: *mut u16,
    width: usize,
    keys: *mut K,
    values: *mut V,
    capacity: usize,
    /// The number of keys, or more than the capacity once one has found no room.
    count: usize,
}

impl<K: Ordered, V: Plain> Table<K, V> {
    /// # Safety
    /// There are `width` slots, which is more than the capacity, and room for that many keys and values. Only `add`
    /// has changed them since the slots were zeroed.
    #[inline]
    unsafe fn add(&mut self, key: K, value: V, aggregate: impl Aggregate<V>) {
        let mut slot = scaled(hash(key.key(), 0), self.width as u32) as usize;
        // SAFETY: some slot is empty, and the others have the numbers of groups that have been written.
        unsafe {
            while let Some(number) = usize::from(*self.slots.add(slot)).checked_sub(1) {
                if Digits::ties((*self.keys.add(number)).key(), key.key()) {
                    return self.values.add(number).write(aggregate.fold(*self.values.add(number), value));
                }
                slot = if slot + 1 == self.width { 0 } else { slot + 1 };
            }
            if self.count < self.capacity {
                self.keys.add(self.count).write(key);
                self.values.add(self.count).write(value);
                self.slots.add(slot).write(self.count as u16 + 1);
            }
        }
        self.count += 1;
    }
}
