//! Binary search of rows of needles in sorted rows.
//!
//! A block takes a few whole rows, or part of the needles of one. It copies its sorted rows to shared memory or, if
//! they are too long or have too few needles to pay for that, evenly spaced samples of them.

use super::Tuning;
use super::tuning::resident;
use crate::Relation;
use crate::block::Table;
use crate::entry::Kernel;
use crate::range::{Read, Write};
use crate::thread::search::advance;
use crate::thread::{self, Items, intrinsics, max, min};

// A thread's bytes are those of the needles that it has in flight.
tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 16, resident_blocks: 5, sample_bytes: 16384 });

/// A block takes about this many needles for each thread at most.
const MOST_NEEDLES: usize = 16;
/// A row is copied whole if it has at most this many items for each needle.
const ITEMS_PER_NEEDLE: usize = 8;
/// The most needles that a thread searches for at once. Each takes a register, however small it is.
const MOST_IN_FLIGHT: usize = 8;

/// Sorted rows of one length, and a row of needles for each.
#[derive(Clone, Copy)]
pub struct Rows<S, N, F> {
    /// The number of rows.
    pub count: usize,
    /// The sorted rows, one after the other.
    pub sorted: S,
    /// The length of each.
    pub len: usize,
    /// The rows of needles, one after the other.
    pub needles: N,
    /// The length of each. Times `count`, it fits in a `usize`.
    pub width: usize,
    /// Whether there is only one row of needles, which serves for all.
    pub shares_needles: bool,
    /// Whether an item lies before a needle.
    pub before: F,
}

/// Division by a number of up to 15 bits, of numbers that are no larger.
#[derive(Clone, Copy)]
struct Divisor(u32);

impl Divisor {
    const MOST: usize = 1 << 15;

    fn new(divisor: usize) -> Self {
        Self((1 << 31) / max(1, divisor) as u32 + 1)
    }

    #[inline]
    fn divide(self, n: u32) -> u32 {
        (u64::from(n).wrapping_mul(u64::from(self.0)) >> 31) as u32
    }
}

/// Each needle goes to its index of the output, with the number of items of its row that lie before it.
#[derive(Clone, Copy)]
pub struct SearchRows<S, N, F, W, T> {
    rows: Rows<S, N, F>,
    output: W,
    /// Rows for each block. If there are several, each has one part.
    group: u32,
    /// Blocks for each row, and needles for each of them.
    parts: usize,
    part_len: u32,
    by_part_len: Divisor,
    /// Samples of each row, and the items that are skipped before each of them.
    samples: u32,
    by_samples: Divisor,
    gap: usize,
    tuning: core::marker::PhantomData<T>,
}

impl<S: Read, N: Read, F: Relation<S::Item, N::Item>, W: Write<Item = (usize, N::Item)>, T: Tuning>
    SearchRows<S, N, F, W, T>
{
    const LARGEST: usize = max(S::FOOTPRINT.largest, N::FOOTPRINT.largest);
    const IN_FLIGHT: usize = max(1, min(MOST_IN_FLIGHT, T::BYTES_PER_THREAD / max(4, Self::LARGEST)));
    const ROOM: usize = min(Divisor::MOST, T::PARAMETERS.sample_bytes / max(1, size_of::<S::Item>()));
    const TABLE: Table<S::Item> = Table::alone(Self::ROOM);

    /// Shares out the needles, of which there is at least one.
    pub fn new(rows: Rows<S, N, F>, output: W, multiprocessors: usize) -> Self {
        let fair = rows.count * rows.width / (multiprocessors * T::PARAMETERS.resident_blocks);
        let per_block = fair.clamp(T::THREADS, T::THREADS * MOST_NEEDLES);
        let part_len = rows.width.div_ceil(rows.width.div_ceil(per_block));
        let is_whole = rows.len <= min(Self::ROOM, ITEMS_PER_NEEDLE * part_len);
        let most_samples = if is_whole { rows.len } else { min(Self::ROOM, part_len / 2) };
        let gap = rows.len / (most_samples + 1);
        let samples = min(most_samples, rows.len / gap.saturating_add(1));
        // A fair share is rounded up, or a few blocks would have to wait for others to end.
        let wanted = per_block / rows.width + usize::from(per_block == fair && rows.width <= fair);
        let group = max(1, min(wanted, Self::ROOM.checked_div(samples).unwrap_or(usize::MAX)));
        Self {
            rows,
            output,
            group: group as u32,
            parts: rows.width.div_ceil(part_len),
            part_len: part_len as u32,
            by_part_len: Divisor::new(part_len),
            samples: samples as u32,
            by_samples: Divisor::new(samples),
            gap,
            tuning: core::marker::PhantomData,
        }
    }

    /// The size of the grid.
    pub fn blocks(&self) -> usize {
        self.rows.count.div_ceil(self.group as usize) * self.parts
    }

    /// Copies the samples of `rows` rows to the table: to each slot, the item at its `index`.
    ///
    /// # Safety
    /// The rows are at most a group, and each `index` is live.
    #[inline]
    unsafe fn copy(&self, rows: u32, index: impl Fn(u32) -> usize) {
        let mut slot = thread::index() as u32;
        while slot < rows * self.samples {
            // SAFETY: the samples lie inside their row, and the group's fit in the table.
            unsafe { Self::TABLE.set(slot, self.rows.sorted.get(index(slot))) };
            slot += T::THREADS as u32;
        }
    }

    /// Searches for a few of the block's `count` needles, from the one at `first` on.
    ///
    /// # Safety
    /// A barrier has passed since the block's samples were copied, and these needles are this thread's alone.
    #[inline]
    unsafe fn search(&self, first_row: usize, first_column: usize, first: u32, count: u32) {
        let Rows { sorted, len, needles, width, shares_needles, before, .. } = &self.rows;
        let start = first_row * width + first_column;
        let (needles_start, rewind) = if *shares_needles { (first_column, self.part_len) } else { (start, 0) };
        let needle_at = |k: usize| first + (k * T::THREADS) as u32;
        let row = |k: usize| self.by_part_len.divide(needle_at(k).min(count - 1));
        // A comparison of several terms would otherwise become a chain of selections.
        let passes = |item, needle| intrinsics::opaque_flag(before(item, needle));
        let (mut held, mut slots, mut indices) = (Items::new(), Items::new(), Items::new());
        // SAFETY: a search past the end repeats the last needle, and is not written. Each stays inside its row.
        unsafe {
            for k in 0..Self::IN_FLIGHT {
                held.set(k, needles.get(needles_start + (needle_at(k).min(count - 1) - row(k) * rewind) as usize));
                slots.set(k, row(k) * self.samples);
            }
            if Self::ROOM > 0 {
                advance(&mut slots, Self::IN_FLIGHT, self.samples, |k, i| passes(Self::TABLE.get(i), held.get(k)));
            }
            for k in 0..Self::IN_FLIGHT {
                indices.set(k, (slots.get(k) - row(k) * self.samples) as usize);
            }
            if self.gap > 0 {
                let row_start = |k: usize| (first_row + row(k) as usize) * len;
                for k in 0..Self::IN_FLIGHT {
                    indices.set(k, row_start(k) + min(indices.get(k) * self.gap + indices.get(k), len - self.gap));
                }
                advance(&mut indices, Self::IN_FLIGHT, self.gap, |k, i| passes(sorted.get(i), held.get(k)));
                for k in 0..Self::IN_FLIGHT {
                    indices.set(k, indices.get(k) - row_start(k));
                }
            }
            for k in 0..Self::IN_FLIGHT {
                if needle_at(k) < count {
                    self.output.put(start + needle_at(k) as usize, (indices.get(k), held.get(k)));
                }
            }
        }
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<S: Read, N: Read, F: Relation<S::Item, N::Item>, W: Write<Item = (usize, N::Item)>, T: Tuning> Kernel
    for SearchRows<S, N, F, W, T>
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(Self::LARGEST);
    const SHARED_BYTES: usize = Self::TABLE.end();

    #[inline]
    unsafe fn run(&self) {
        let (block, parts) = (intrinsics::block(), (self.parts as u32).max(1));
        let first_row = (block / parts) as usize * self.group as usize;
        let first_column = (block % parts) as usize * self.part_len as usize;
        let rows = min(self.group as usize, self.rows.count - first_row) as u32;
        let count = rows * min(self.part_len as usize, self.rows.width - first_column) as u32;
        let start = first_row * self.rows.len;
        let spaced = |slot: u32| {
            let row = self.by_samples.divide(slot);
            let sample = (slot - row * self.samples) as usize;
            start + row as usize * self.rows.len + sample * (self.gap + 1) + self.gap
        };
        // SAFETY: a row with no gaps is copied whole, so both find the samples. Each needle belongs to one thread.
        unsafe {
            if self.gap == 0 {
                self.copy(rows, |slot| start + slot as usize)
            } else {
                self.copy(rows, spaced)
            }
            intrinsics::barrier();
            let mut first = thread::index() as u32;
            while first < count {
                self.search(first_row, first_column, first, count);
                first += (Self::IN_FLIGHT * T::THREADS) as u32;
            }
        }
    }
}
