//! A transform whose function also learns the segment of each item.
//!
//! Each warp takes one stretch of items. Its lanes hold the ends of 32 adjacent segments, so an item finds its own
//! among those by shuffles, with no load.

use super::Tuning;
use super::spans::segment_at;
use super::tuning::resident;
use crate::Plain;
use crate::entry::Kernel;
use crate::integer::Integer;
use crate::range::{Offsets, Read, Write};
use crate::thread::search::advance;
use crate::thread::{self, Items, LANES, Shape, intrinsics, lane, min};

tuning!(pub DefaultTuning { threads: 128, bytes_per_thread: 32, resident_blocks: 10 });

/// Warps launched for each one that can be resident, so that multiprocessors finish together.
const WAVES: usize = 4;
const MOST_ITEMS: usize = 4;
const LONGEST_STRETCH: usize = 1 << 30;

/// Where an item is.
#[derive(Clone, Copy)]
pub struct SegmentPosition {
    /// The number of its segment.
    pub segment: usize,
    /// How many items of that segment come before it.
    pub rank: usize,
}

/// Writes `f` of each item and where it is to the same index. Whatever the offsets answer, each index is written once.
#[derive(Clone, Copy)]
pub struct TransformSegments<O, R, W, F, T> {
    /// The segments.
    pub offsets: Offsets<O>,
    /// Their items.
    pub input: R,
    /// It may be the memory that `input` reads at the same index.
    pub output: W,
    /// The function.
    pub f: F,
    /// The items for each warp, from [`stretch`](Self::stretch).
    pub stretch: usize,
    /// The tuning.
    pub tuning: T,
}

impl<O: Read<Item: Integer>, R: Read, W: Write, F: Fn(SegmentPosition, R::Item) -> W::Item + Plain, T: Tuning>
    TransformSegments<O, R, W, F, T>
{
    /// The items that a lane has in flight.
    const ROUNDS: usize = Shape::of_width(1, R::FOOTPRINT.then(W::FOOTPRINT), T::BYTES_PER_THREAD, MOST_ITEMS).rounds;

    /// The length of a stretch, for up to `len` items.
    pub fn stretch(len: usize, multiprocessors: usize) -> usize {
        let warps = multiprocessors * T::PARAMETERS.resident_blocks * T::WARPS * WAVES;
        len.div_ceil(warps).clamp(1, LONGEST_STRETCH).next_multiple_of(Self::ROUNDS * LANES)
    }

    /// The size of the grid.
    #[inline]
    pub fn blocks(&self) -> usize {
        self.offsets.len.div_ceil(self.stretch * T::WARPS)
    }

    /// Writes `count` items from `from` on. They lie in the segments from `first` on, each of which ends so many items
    /// after `from` as its lane's `end` says.
    ///
    /// # Safety
    /// The whole warp calls it. The items are its own, and `first` is a segment.
    #[inline]
    unsafe fn write(&self, from: usize, count: u32, first: usize, end: u32) {
        let (last, mut at) = (min(LANES, self.offsets.segments - first) as u32 - 1, 0);
        // SAFETY: the whole warp takes each step, only items below the count are used, and each is read before it is
        // written.
        unsafe {
            let first_rank = from.saturating_sub(self.offsets.start(first));
            while at < count {
                let place = |k: usize| at + (k * LANES + lane()) as u32;
                let (mut passed, mut starts, mut results) = (Items::new(), Items::new(), Items::new());
                (0..Self::ROUNDS).for_each(|k| passed.set(k, 0u32));
                advance(&mut passed, Self::ROUNDS, LANES as u32 - 1, |k, lane| {
                    intrinsics::shuffle(end, lane) <= place(k)
                });
                for k in 0..Self::ROUNDS {
                    passed.set(k, passed.get(k).min(last));
                    starts.set(k, intrinsics::shuffle(end, passed.get(k).saturating_sub(1)));
                }
                for k in 0..Self::ROUNDS {
                    if place(k) < count {
                        let rank = match passed.get(k) {
                            0 => first_rank.saturating_add(place(k) as usize),
                            _ => place(k).saturating_sub(starts.get(k)) as usize,
                        };
                        let position = SegmentPosition { segment: first + passed.get(k) as usize, rank };
                        results.set(k, (self.f)(position, self.input.get(from + place(k) as usize)));
                    }
                }
                for k in 0..Self::ROUNDS {
                    if place(k) < count {
                        self.output.put(from + place(k) as usize, results.get(k));
                    }
                }
                at += (Self::ROUNDS * LANES) as u32;
            }
        }
    }
}

// SAFETY: it uses no shared memory.
unsafe impl<O: Read<Item: Integer>, R: Read, W: Write, F: Fn(SegmentPosition, R::Item) -> W::Item + Plain, T: Tuning>
    Kernel for TransformSegments<O, R, W, F, T>
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(R::FOOTPRINT.then(W::FOOTPRINT).largest);

    #[inline]
    unsafe fn run(&self) {
        let Offsets { segments, len, .. } = self.offsets;
        let mut from = (intrinsics::block() as usize * T::WARPS + thread::warp()).saturating_mul(self.stretch);
        let (to, mut first, mut is_lost) = (min(len, from.saturating_add(self.stretch)), 0, true);
        // SAFETY: the whole warp takes each turn, and each turn moves on by 32 segments. The last has all that is left.
        unsafe {
            while from < to {
                // A search finds the first segment, and passes over many that are empty.
                if intrinsics::opaque_flag(is_lost) {
                    first = segment_at::<false>(&self.offsets, from).max(first);
                }
                let end = min(self.offsets.start(min(first + 1 + lane(), segments)), to).saturating_sub(from) as u32;
                let reach = intrinsics::shuffle(end, LANES as u32 - 1);
                let count = if first + LANES < segments { reach } else { (to - from) as u32 };
                self.write(from, count, first, end);
                (from, first, is_lost) = (from + count as usize, first + LANES, count == 0);
            }
        }
    }
}
