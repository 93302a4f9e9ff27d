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
use crate::thread::{self, Footprint, Items, LANES, Shape, intrinsics, lane, min};

tuning!(pub DefaultTuning { threads: 128, bytes_per_thread: 128, resident_blocks: 8 });

/// Warps launched for each one that can be resident, so that multiprocessors finish together.
const WAVES: usize = 4;
const MOST_ITEMS: usize = 8;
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
    /// The items for each warp, from [`stretch`].
    pub stretch: usize,
    /// The tuning.
    pub tuning: T,
}

/// The items that a lane has in flight.
#[inline]
pub(super) const fn rounds<T: Tuning>(footprint: Footprint) -> usize {
    Shape::of_width(1, footprint, T::BYTES_PER_THREAD, MOST_ITEMS).rounds
}

/// The length of a stretch, for `len` items that are read and written with this footprint.
#[inline]
pub fn stretch<T: Tuning>(footprint: Footprint, len: usize, multiprocessors: usize) -> usize {
    let warps = multiprocessors * T::PARAMETERS.resident_blocks * T::WARPS * WAVES;
    len.div_ceil(warps).clamp(1, LONGEST_STRETCH).next_multiple_of(rounds::<T>(footprint) * LANES)
}

/// The most blocks that the stretches of up to `len` items take.
pub fn most_blocks<T: Tuning>(footprint: Footprint, len: usize, multiprocessors: usize) -> usize {
    let blocks = |stretch: usize| len.div_ceil(stretch * T::WARPS);
    (multiprocessors * T::PARAMETERS.resident_blocks * WAVES)
        .clamp(blocks(LONGEST_STRETCH), blocks(rounds::<T>(footprint) * LANES))
}

/// Where this warp's stretch of `len` items starts and ends.
#[inline]
pub(super) fn stretch_of_warp<T: Tuning>(stretch: usize, len: usize) -> (usize, usize) {
    let from = (intrinsics::block() as usize * T::WARPS + thread::warp()).saturating_mul(stretch);
    (from, min(len, from.saturating_add(stretch)))
}

/// `count` items from `from` on, which lie in 32 adjacent segments.
pub(super) struct Batch {
    pub from: usize,
    pub count: u32,
    /// The segment of lane 0.
    pub first: usize,
    /// The last lane that has a segment.
    pub last: u32,
    /// So many items after `from`, this lane's segment ends.
    pub ends: u32,
    /// The rank of the item at `from`.
    pub rank: usize,
}

impl Batch {
    /// Writes `f` of each item and where it is, so many `rounds` at a time.
    ///
    /// # Safety
    /// The whole warp calls it, with `rounds` as a constant that suits both ranges. The items are live, and its own.
    #[inline]
    pub unsafe fn write<R: Read, W: Write>(
        self,
        rounds: usize,
        input: &R,
        output: &W,
        f: impl Fn(SegmentPosition, R::Item) -> W::Item,
    ) {
        let (Self { from, count, first, last, ends, rank }, mut at) = (self, 0);
        // SAFETY: the whole warp takes each step, only items below the count are used, and each is read before it is
        // written.
        unsafe {
            while at < count {
                let place = |k: usize| at + (k * LANES + lane()) as u32;
                let (mut passed, mut starts, mut results) = (Items::new(), Items::new(), Items::new());
                (0..rounds).for_each(|k| passed.set(k, 0u32));
                advance(&mut passed, rounds, LANES as u32 - 1, |k, lane| intrinsics::shuffle(ends, lane) <= place(k));
                for k in 0..rounds {
                    passed.set(k, passed.get(k).min(last));
                    let start = intrinsics::shuffle(ends, passed.get(k).saturating_sub(1));
                    starts.set(k, if passed.get(k) > 0 { start } else { 0 });
                }
                for k in 0..rounds {
                    if place(k) < count {
                        let before = if starts.get(k) == 0 { rank } else { 0 };
                        let rank = before.wrapping_add(place(k).saturating_sub(starts.get(k)) as usize);
                        let position = SegmentPosition { segment: first + passed.get(k) as usize, rank };
                        results.set(k, f(position, input.get(from + place(k) as usize)));
                    }
                }
                for k in 0..rounds {
                    if place(k) < count {
                        output.put(from + place(k) as usize, results.get(k));
                    }
                }
                at += (rounds * LANES) as u32;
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
        let ((mut from, to), mut first, mut is_lost) = (stretch_of_warp::<T>(self.stretch, len), 0, true);
        // SAFETY: the whole warp takes each turn, and each turn moves on by 32 segments. The last has all that is left.
        unsafe {
            while from < to {
                // A search finds the first segment, and passes over many that are empty.
                if intrinsics::opaque_flag(is_lost) {
                    first = segment_at::<false>(&self.offsets, from).max(first);
                }
                let ends = min(self.offsets.start(min(first + 1 + lane(), segments)), to).saturating_sub(from) as u32;
                let reach = intrinsics::shuffle(ends, LANES as u32 - 1);
                let count = if first + LANES < segments { reach } else { (to - from) as u32 };
                let (last, rank) =
                    (min(LANES, segments - first) as u32 - 1, from.saturating_sub(self.offsets.start(first)));
                let rounds = const { rounds::<T>(R::FOOTPRINT.then(W::FOOTPRINT)) };
                Batch { from, count, first, last, ends, rank }.write(rounds, &self.input, &self.output, self.f);
                (from, first, is_lost) = (from + count as usize, first + LANES, count == 0);
            }
        }
    }
}
