//! Gather from a table that is larger than the cache.
//!
//! Scattered loads each fetch a line from memory, and use a few bytes of it. Here the grid holds millions of indices in
//! its registers, and passes over the table window by window, loading only what lies in the window. Loads that share
//! a line then meet in the cache, and the others at least share pages.

use super::Tuning;
use super::for_each::put_whole;
use crate::entry::Kernel;
use crate::integer::{Integer, Steps};
use crate::range::{Address, Permute, Read, Write};
use crate::thread::words::Words;
use crate::thread::{self, Footprint, Items, Shape, Share, intrinsics, max, min};
use core::mem::MaybeUninit;

tuning!(pub DefaultTuning { threads: 512, bytes_per_thread: 256, resident_blocks: 1, windows_per_round: 2 });

/// Bits in the number of a window. Each window costs a test for each slot: with 32, random indices gain another 9%, and
/// a few thousand that keep recurring lose 30%.
const WINDOW_BITS: usize = 4;
/// Two indices that agree but for these bits are near each other.
const NEAR: u32 = 1023;
/// The shortest and the longest table that is worth a pass, in multiples of the indices that the grid holds.
const TABLE_PER_ROUND: (usize, usize) = (2, 128);
/// How often a thread looks whether the grid has caught up, before it stops waiting for good.
const PATIENCE: u32 = 512;
const PAUSE_NANOSECONDS: u32 = 200;

/// How a table is passed over.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// The size of the grid.
    pub blocks: usize,
    windows: u32,
    /// The high half of its product with an index is the window, which is below their number.
    scale: u32,
}

/// In each round every block takes one tile.
#[derive(Clone, Copy)]
pub struct Gather<R, I, W, T> {
    /// The number of indices.
    pub len: usize,
    /// The table and the indices.
    pub input: Permute<R, I>,
    /// Where the items go.
    pub output: W,
    /// Made for these lengths.
    pub schedule: Schedule,
    /// A zeroed word, which counts the tiles that are done.
    pub done: Address<u32>,
    /// The tuning.
    pub tuning: T,
}

impl<R: Read, I: Read<Item: Integer>, W: Write<Item = R::Item>, T: Tuning> Gather<R, I, W, T> {
    const STREAMS: Footprint = I::FOOTPRINT.and(W::FOOTPRINT);
    /// Whether an item is all that is stored for it, and can take the registers of its index. Each slot gets a copy of
    /// the code that makes its index and writes its item, so computed indices and large values are left out.
    pub const SUITS_RANGES: bool = matches!(size_of::<R::Item>(), 4 | 8)
        && R::FOOTPRINT.stored == size_of::<R::Item>()
        && R::FOOTPRINT.widest > 0
        && I::FOOTPRINT.stored > 0
        && Self::STREAMS.largest <= 16;

    const BYTES: usize = min(T::BYTES_PER_THREAD, size_of::<Items<u32>>());
    /// A thread reads and writes its slots in two or more shares, since wide indices would not all fit at once.
    const SHAPE: Shape =
        Shape::wide(Self::STREAMS, usize::MAX, Self::BYTES / 2 / max(size_of::<I::Item>(), size_of::<R::Item>()));
    const SHARES: usize = max(2, Self::BYTES / max(4, size_of::<R::Item>()) / Self::SHAPE.items());
    const SLOTS: usize = Self::SHARES * Self::SHAPE.items();
    const TILE: usize = T::THREADS * Self::SLOTS;

    /// The schedule for `len` indices, if a table of `table_len` items is worth passing over.
    pub fn schedule(len: usize, table_len: usize, multiprocessors: usize) -> Option<Schedule> {
        let blocks = multiprocessors * T::PARAMETERS.resident_blocks;
        let (round, (least, most)) = (blocks * Self::TILE, TABLE_PER_ROUND);
        let is_narrow = u32::try_from(table_len.max(len / Self::TILE)).is_ok();
        (len >= round && (least * round..=most * round).contains(&table_len) && is_narrow).then(|| {
            let windows = (table_len * T::PARAMETERS.windows_per_round / round).clamp(1, 1 << WINDOW_BITS) as u32;
            Schedule { blocks, windows, scale: ((u64::from(windows) << 32) / table_len as u64) as u32 }
        })
    }

    #[inline]
    fn share(tile: u32, part: usize) -> Share {
        Share::full(Self::SHAPE, tile as usize * Self::TILE + part * T::THREADS * Self::SHAPE.items())
    }

    /// This thread's slots of a tile, which hold checked indices.
    ///
    /// # Safety
    /// The tile is full.
    #[inline]
    unsafe fn indices(&self, tile: u32) -> Items<Words<R::Item>> {
        let mut slots = Items::new();
        for part in 0..Self::SHARES {
            let (share, mut is_outside) = (Self::share(tile, part), false);
            // SAFETY: the tile is full, and the slots of all shares fit.
            unsafe {
                let indices = self.input.indices.load(share);
                for k in share.slots() {
                    let (mut slot, index) = (Words::of(MaybeUninit::zeroed()), Steps::as_index(indices.get(k)));
                    is_outside |= index >= self.input.len;
                    // The `min` makes a new value. A bare cast would keep both registers of a 64-bit index in use.
                    slot.set(0, intrinsics::opaque((index as u32).min(self.input.len as u32)));
                    slots.set(part * Self::SHAPE.items() + k, slot);
                }
            }
            if is_outside {
                self.input.origin.out_of_bounds(self.input.len);
            }
        }
        slots
    }

    /// The windows of the slots.
    ///
    /// A warp that finds neighbours whose indices are near each other, or even a few indices twice, will mostly hit the
    /// cache as it is. It takes the whole table as one window.
    ///
    /// # Safety
    /// The whole warp calls it, with what [`indices`](Self::indices) gave.
    #[inline]
    unsafe fn windows(&self, slots: &Items<Words<R::Item>>) -> Windows {
        let mut windows = Windows { count: 1, masks: [[0; WINDOW_BITS]; 2] };
        // SAFETY: all slots are filled, there are at least two, and the whole warp is here.
        unsafe {
            let index = |k: usize| slots.get(k).get(0);
            let repeats = |k| (index(k) == index(0)) | (index(k) == index(1));
            let is_local = (2..Self::SLOTS).fold(index(0) ^ index(1) <= NEAR, |any, k| any | repeats(k));
            if intrinsics::ballot(is_local) == 0 {
                windows.count = self.schedule.windows;
                for k in 0..Self::SLOTS {
                    windows.set(k, ((u64::from(index(k)) * u64::from(self.schedule.scale)) >> 32) as u32);
                }
            }
        }
        windows
    }

    /// Waits until so many tiles are done, so that blocks start a pass together. Only speed depends on it.
    ///
    /// Gives whether they were. If not, some blocks may well not be running.
    ///
    /// # Safety
    /// The counter is live.
    #[inline]
    unsafe fn catch_up(&self, tiles: u32) -> bool {
        for _ in 0..intrinsics::opaque(PATIENCE) {
            // SAFETY: the word is only used atomically.
            if unsafe { intrinsics::load_u32(self.done.at(0)) } >= tiles {
                return true;
            }
            intrinsics::pause(PAUSE_NANOSECONDS);
        }
        false
    }
}

// SAFETY: it uses no shared memory.
unsafe impl<R: Read, I: Read<Item: Integer>, W: Write<Item = R::Item>, T: Tuning> Kernel for Gather<R, I, W, T> {
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = T::PARAMETERS.resident_blocks;

    #[inline]
    unsafe fn run(&self) {
        let (block, blocks, full_tiles) = (intrinsics::block(), intrinsics::blocks(), (self.len / Self::TILE) as u32);
        let (mut tile, mut backwards, mut is_patient, items) = (block, false, true, Self::SHAPE.items());
        // SAFETY: each index below the length belongs to one thread. A checked index lies in exactly one window, so its
        // slot holds the index until then, and the item afterwards.
        unsafe {
            while tile < full_tiles {
                let mut slots = self.indices(tile);
                let windows = self.windows(&slots);
                if is_patient && windows.count > 1 {
                    is_patient = self.catch_up(tile - block);
                }
                for step in 0..windows.count {
                    let window = if backwards { windows.count - 1 - step } else { step };
                    for first in (0..Self::SLOTS.div_ceil(32)).map(|word| 32 * word) {
                        let due = windows.slots_in(window, first);
                        if due == 0 {
                            continue;
                        }
                        for k in first..min(first + 32, Self::SLOTS) {
                            if due >> (k - first) & 1 == 1 {
                                let item = self.input.inner.get(slots.get(k).get(0) as usize);
                                slots.set(k, Words::of(MaybeUninit::new(item)));
                            }
                        }
                    }
                }
                if thread::index() == 0 {
                    intrinsics::add_u32(self.done.at(0), 1);
                }
                for part in 0..Self::SHARES {
                    self.output.store(Self::share(tile, part), |k| slots.get(part * items + k).value().assume_init());
                }
                // The next pass starts with the windows that are still in the cache.
                (tile, backwards) = (tile.saturating_add(blocks), !backwards);
            }
            let first = full_tiles as usize * Self::TILE + block as usize * T::THREADS + thread::index();
            for i in (first..self.len).step_by(blocks as usize * T::THREADS) {
                put_whole(&self.output, i, self.input.get(i));
            }
        }
    }
}

/// The window of each of up to 64 slots. For every 32 slots, it has a mask of them for each bit of a window's number.
#[derive(Clone, Copy)]
struct Windows {
    count: u32,
    masks: [[u32; WINDOW_BITS]; 2],
}

impl Windows {
    /// Moves a slot from window 0 to another.
    #[inline]
    fn set(&mut self, slot: usize, window: u32) {
        for bit in 0..WINDOW_BITS {
            let mask = &mut self.masks[slot / 32][bit];
            *mask = intrinsics::opaque(*mask | (window >> bit & 1) << (slot % 32));
        }
    }

    /// Which of the 32 slots from `first` on lie in a window.
    #[inline]
    fn slots_in(&self, window: u32, first: usize) -> u32 {
        let matching = |bit: usize| self.masks[first / 32][bit] ^ (window >> bit & 1).wrapping_sub(1);
        intrinsics::opaque((0..WINDOW_BITS).fold(u32::MAX, |slots, bit| slots & matching(bit)))
    }
}
