//! Counts how often each bin occurs.
//!
//! Where the bins fit in shared memory a block counts there, in as many copies as fit, up to one for each lane: then no
//! two lanes meet in a bank, whatever the data. One more bin takes the items that have none, which saves a branch.
//! Otherwise each item is an atomic addition in device memory.

use super::Tuning;
use super::grid_stride::{each_own_item, each_own_lookup};
use super::shortened::Shorten;
use super::tuning::resident;
use crate::block::Shared;
use crate::entry::Kernel;
use crate::range::{Address, Read, StoredLen, Write};
use crate::thread::{self, LANES, Shape, intrinsics, max, min};

tuning!(pub DefaultTuning { threads: 512, bytes_per_thread: 64, resident_blocks: 3, counters: 8224 });

const MOST_ITEMS: usize = 16;
/// What each thread counts where there are too few tiles to fill a GPU, if the bins are few.
const FEWEST_ITEMS: usize = 2;
/// A block takes about this many items at most, so that no sum of its counters overflows.
const MOST_PER_BLOCK: usize = 1 << 31;

/// Counts the items, each of which is the number of a bin. Those that are too large are not counted.
#[derive(Clone, Copy)]
pub struct Histogram<R, W, T> {
    /// The number of items.
    pub len: usize,
    /// The items.
    pub input: R,
    /// The number of bins: not 0.
    pub bins: usize,
    /// It gets the counts if the launch [`is_direct`](Self::is_direct).
    pub output: W,
    /// Otherwise these do: a zeroed counter for each bin.
    pub totals: Address<u64>,
    /// The tuning.
    pub tuning: T,
}

impl<R: Read<Item = usize>, W: Write<Item = usize>, T: Tuning> Histogram<R, W, T> {
    const SHAPE: Shape = Shape::wide(R::FOOTPRINT, T::BYTES_PER_THREAD, MOST_ITEMS);
    const TILE: usize = T::THREADS * Self::SHAPE.items();
    const COUNTERS: Shared<u32> = Shared::alone(T::PARAMETERS.counters);

    /// The size of the grid for `len` items.
    pub fn blocks(len: usize, bins: usize, multiprocessors: usize) -> usize {
        let resident = multiprocessors * T::PARAMETERS.resident_blocks;
        let spread = if len > Self::TILE {
            len.div_ceil(max(FEWEST_ITEMS * T::THREADS, bins.saturating_mul(2))).min(resident)
        } else {
            1
        };
        max(spread, len.div_ceil(Self::TILE).min(resident).max(len.div_ceil(MOST_PER_BLOCK)))
    }

    /// Whether the kernel writes the output itself.
    #[inline]
    pub fn is_direct(bins: usize, blocks: usize) -> bool {
        blocks == 1 && bins < T::PARAMETERS.counters
    }

    /// Calls `tally` with each of this thread's items.
    ///
    /// # Safety
    /// The whole warp calls it.
    #[inline]
    unsafe fn each_item(&self, tally: impl Fn(usize)) {
        // SAFETY: the caller's promise.
        unsafe {
            if self.len / Self::TILE < intrinsics::blocks() as usize - 1 {
                each_own_lookup(&self.input, self.len, T::THREADS, tally)
            } else {
                each_own_item(&self.input, self.len, Self::SHAPE, T::THREADS, tally)
            }
        }
    }

    /// Counts in shared memory, and then writes the counts or adds them to the totals.
    ///
    /// # Safety
    /// The whole block calls it, once, and there are more counters than `bins`.
    #[inline]
    unsafe fn count_in_shared(&self, bins: u32) {
        let copies = 1 << min(LANES, T::PARAMETERS.counters / (bins as usize + 1)).checked_ilog2().unwrap_or(0);
        let counter = |bin: u32, copy: u32| (bin * copies + (copy & (copies - 1))) as usize;
        let thread = thread::index() as u32;
        // SAFETY: barriers part the three uses of the counters, and between them they are only used atomically.
        unsafe {
            for slot in (thread..(bins + 1) * copies).step_by(T::THREADS) {
                Self::COUNTERS.set(slot as usize, 0);
            }
            intrinsics::barrier();
            self.each_item(|bin| {
                let bin = u32::try_from(bin).unwrap_or(u32::MAX).min(bins);
                intrinsics::shared_add(Self::COUNTERS.slot(counter(bin, thread)), 1);
            });
            intrinsics::barrier();
            for bin in (thread..bins).step_by(T::THREADS) {
                // Each thread starts at another copy, and so another bank.
                let sum: u32 = (0..copies).map(|copy| Self::COUNTERS.get(counter(bin, copy + bin))).sum();
                if Self::is_direct(self.bins, intrinsics::blocks() as usize) {
                    self.output.put(bin as usize, sum as usize);
                } else if sum > 0 {
                    intrinsics::add_u64(self.totals.at(bin as usize), u64::from(sum));
                }
            }
        }
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<R: Read<Item = usize>, W: Write<Item = usize>, T: Tuning> Kernel for Histogram<R, W, T> {
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(R::FOOTPRINT.largest);
    const SHARED_BYTES: usize = Self::COUNTERS.end();

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: the whole block is here, and there is a total for each bin.
        unsafe {
            if self.bins < T::PARAMETERS.counters {
                self.count_in_shared(self.bins as u32);
            } else {
                self.each_item(|bin| {
                    if bin < self.bins {
                        intrinsics::add_u64(self.totals.at(bin), 1);
                    }
                });
            }
        }
    }
}

// SAFETY: any grid suits a shorter length.
unsafe impl<R: Read<Item = usize>, W: Write<Item = usize>, T: Tuning> Shorten<StoredLen> for Histogram<R, W, T> {
    #[inline]
    unsafe fn shorten(&mut self, len: StoredLen) -> bool {
        // SAFETY: the caller's promise.
        self.len = unsafe { len.within(self.len) };
        true
    }
}
