//! The first step of radix sort: the histograms of all digits, in one read of the data.

use super::radix_head_start::HeadStart;
use super::shortened::Shorten;
use crate::block::Shared;
use crate::entry::Kernel;
use crate::order::{Digits, KeyOf, RADIX};
use crate::range::{Address, Read, StoredLen};
use crate::thread::{self, LANES, Shape, Share, intrinsics, max, min};

const THREADS: usize = 512;
const RESIDENT: usize = 3;
const BYTES: usize = 64;
const MOST_ITEMS: usize = 16;
const COUNTER_BYTES: usize = 64 * 1024;

/// The most digits that one launch counts.
pub const MOST_DIGITS: usize = 16;

/// Counts up to [`MOST_DIGITS`] digits of every key.
///
/// Each lane has its own copy of the counters where they fit, so that no two lanes meet in a bank. Two digits share a
/// word, with 16 bits each; a block takes few enough items that those cannot overflow.
#[derive(Clone, Copy)]
pub struct CountDigits<R, K, C> {
    /// The number of items.
    pub len: usize,
    /// The items.
    pub input: R,
    /// Their keys.
    pub key: K,
    /// The first digit to count: a multiple of [`MOST_DIGITS`].
    pub first_digit: usize,
    /// `RADIX` zeroed counters for each digit of the key.
    pub counts: Address<u64>,
    /// The sort's other buffer, if the passes may start there, or else `()`.
    pub head_start: C,
}

impl<R: Read, K: KeyOf<R::Item>, C: HeadStart<R::Item>> CountDigits<R, K, C> {
    const DIGITS: usize = K::Key::DIGITS;
    const COUNTED: usize = min(MOST_DIGITS, Self::DIGITS);
    const PAIRS: usize = max(1, Self::COUNTED.div_ceil(2));
    const COPIES: usize = min(LANES, 1 << (COUNTER_BYTES / (4 * RADIX * Self::PAIRS)).ilog2());
    const COUNTERS: Shared<u32> = Shared::alone(Self::PAIRS * RADIX * Self::COPIES);
    const SHAPE: Shape = Shape::wide(R::FOOTPRINT, BYTES, MOST_ITEMS);
    const TILE: usize = THREADS * Self::SHAPE.items();
    /// What a thread copies at a time, out of the cache. A whole number of these make a tile.
    const COPIED: Shape = Shape { width: 1, rounds: if Self::SHAPE.items() % 4 == 0 { 4 } else { 1 } };
    /// One tile less than would fill a counter, which leaves room for the items after the last full tile.
    const MOST_TILES: usize = u16::MAX as usize * Self::COPIES / Self::TILE - 1;

    /// The size of the grid.
    pub fn blocks(&self, multiprocessors: usize) -> usize {
        let tiles = self.len.div_ceil(Self::TILE);
        tiles.div_ceil(2).min(multiprocessors * RESIDENT).max(tiles.div_ceil(Self::MOST_TILES))
    }

    #[inline]
    fn digit_index(&self, k: usize) -> usize {
        if Self::DIGITS <= MOST_DIGITS { k } else { self.first_digit + k }
    }

    /// Counts the digits of an item.
    ///
    /// # Safety
    /// A barrier has passed since the counters were cleared.
    #[inline]
    unsafe fn tally(&self, item: R::Item) {
        let key = self.key.key_of(item);
        for k in 0..Self::COUNTED {
            if self.digit_index(k) < Self::DIGITS {
                let bin = k / 2 * RADIX + Digits::digit(key, self.digit_index(k)) as usize;
                let counter = Self::COUNTERS.slot(bin * Self::COPIES + thread::index() % Self::COPIES);
                // SAFETY: the counters are only used atomically between the two barriers.
                unsafe { intrinsics::shared_add(counter, 1 << (k % 2 * 16)) };
            }
        }
    }

    /// Adds the block's counters to the grid's.
    ///
    /// # Safety
    /// A barrier has passed since the last [`tally`](Self::tally).
    #[inline]
    unsafe fn flush(&self) {
        for bin in (thread::index()..Self::PAIRS * RADIX).step_by(THREADS) {
            let mut sums = [0, 0];
            for copy in 0..Self::COPIES {
                // SAFETY: the counters are no longer written. Each thread starts at another copy, and so another bank.
                let pair = unsafe { Self::COUNTERS.get(bin * Self::COPIES + (copy + bin) % Self::COPIES) };
                sums = [sums[0] + (pair & 0xffff), sums[1] + (pair >> 16)];
            }
            for (half, sum) in sums.into_iter().enumerate() {
                if sum != 0 {
                    let counter = self.counts.at(self.digit_index(bin / RADIX * 2 + half) * RADIX + bin % RADIX);
                    // SAFETY: only digits of the key were counted.
                    unsafe { intrinsics::add_u64(counter, u64::from(sum)) };
                }
            }
        }
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<R: Read, K: KeyOf<R::Item>, C: HeadStart<R::Item>> Kernel for CountDigits<R, K, C> {
    const THREADS: usize = THREADS;
    const RESIDENT_BLOCKS: usize = if R::FOOTPRINT.largest <= 8 && K::STEADY { RESIDENT } else { 1 };
    const SHARED_BYTES: usize = Self::COUNTERS.end();

    #[inline]
    unsafe fn run(&self) {
        let (block, blocks) = (intrinsics::block() as usize, intrinsics::blocks() as usize);
        let full_tiles = self.len / Self::TILE;
        // SAFETY: only indices below the length are read, and barriers part the three uses of the counters.
        unsafe {
            for k in 0..Self::COUNTERS.len() / THREADS {
                Self::COUNTERS.set(k * THREADS + thread::index(), 0);
            }
            let copies = self.head_start.is_taken::<THREADS, _>(&self.input, self.len, self.key);
            intrinsics::barrier();
            for tile in (block..full_tiles).step_by(blocks) {
                let share = Share::full(Self::SHAPE, tile * Self::TILE);
                let fetched = self.input.fetch(share);
                for k in share.slots() {
                    self.tally(self.input.item(&fetched, share, k));
                }
                let mut done = 0;
                while copies && done < intrinsics::opaque(Self::TILE as u32) as usize {
                    self.head_start.copy(&self.input, Share::full(Self::COPIED, share.start + done));
                    done += THREADS * Self::COPIED.items();
                }
            }
            for i in (full_tiles * Self::TILE + block * THREADS + thread::index()..self.len).step_by(blocks * THREADS) {
                self.tally(self.input.get(i));
                if copies {
                    self.head_start.copy(&self.input, Share::alone(Shape { width: 1, rounds: 1 }, i).truncated(1));
                }
            }
            intrinsics::barrier();
            self.flush();
        }
    }
}

// SAFETY: a grid suits any shorter length.
unsafe impl<R: Read, K: KeyOf<R::Item>, C: HeadStart<R::Item>> Shorten<StoredLen> for CountDigits<R, K, C> {
    #[inline]
    unsafe fn shorten(&mut self, len: StoredLen) -> bool {
        // SAFETY: the caller's promise.
        self.len = unsafe { len.within(self.len) };
        true
    }
}
