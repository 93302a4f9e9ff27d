//! A transform whose function also learns the segment of each item.
//!
//! Each warp takes one stretch of items. Its lanes hold the ends of 32 adjacent segments, so an item finds its own
//! among those by shuffles, with no load.

use super::Tuning;
use super::spans::segment_at;
use super::tuning::resident;
use crate::entry::Kernel;
use crate::integer::Integer;
use crate::range::{Offsets, Read, Write};
use crate::thread::search::advance;
use crate::thread::{self, Footprint, Items, LANES, Shape, intrinsics, lane, max, min};
use crate::{Plain, warp};
use core::mem::MaybeUninit;

tuning!(pub DefaultTuning { threads: 128, bytes_per_thread: 128, resident_blocks: 8 });

/// Warps launched for each one that can be resident, so that multiprocessors finish together.
const WAVES: usize = 4;
const MOST_ITEMS: usize = 8;
/// What a lane fetches from others at once.
const HELD_BYTES: usize = 64;
const SHORTEST_STRETCH: usize = 2 * LANES;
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

/// The length of a stretch, for `len` items.
#[inline]
pub fn stretch<T: Tuning>(len: usize, multiprocessors: usize) -> usize {
    let warps = multiprocessors * T::PARAMETERS.resident_blocks * T::WARPS * WAVES;
    len.div_ceil(warps).clamp(SHORTEST_STRETCH, LONGEST_STRETCH).next_multiple_of(LANES)
}

/// The most blocks that the stretches of up to `len` items take.
pub fn most_blocks<T: Tuning>(len: usize, multiprocessors: usize) -> usize {
    let blocks = |stretch: usize| len.div_ceil(stretch * T::WARPS);
    (multiprocessors * T::PARAMETERS.resident_blocks * WAVES).clamp(blocks(LONGEST_STRETCH), blocks(SHORTEST_STRETCH))
}

/// Where this warp's stretch of `len` items starts and ends.
#[inline]
pub(super) fn stretch_of_warp<T: Tuning>(stretch: usize, len: usize) -> (usize, usize) {
    let from = (intrinsics::block() as usize * T::WARPS + thread::warp()).saturating_mul(stretch);
    (from, min(len, from.saturating_add(stretch)))
}

/// `count` items from `from` on, which lie in 32 adjacent segments.
#[derive(Clone, Copy)]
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
    /// For each round, the lane of the segment that holds this lane's item, and where that segment starts.
    ///
    /// # Safety
    /// The whole warp calls it, with `rounds` as a constant. If `are_long`, no round has more than two segments.
    #[inline]
    unsafe fn locate(&self, rounds: usize, at: u32, are_long: bool) -> (Items<u32>, Items<u32>) {
        let (ends, mut passed, mut starts) = (self.ends, Items::new(), Items::new());
        let start_of = |k: usize| at + (k * LANES) as u32;
        // SAFETY: the whole warp is here.
        unsafe {
            if are_long {
                for k in 0..rounds {
                    let first = intrinsics::ballot(ends <= start_of(k)).count_ones();
                    passed.set(k, first + u32::from(intrinsics::shuffle(ends, first) <= start_of(k) + lane() as u32));
                }
            } else {
                (0..rounds).for_each(|k| passed.set(k, 0u32));
                advance(&mut passed, rounds, LANES as u32 - 1, |k, other| {
                    intrinsics::shuffle(ends, other) <= start_of(k) + lane() as u32
                });
            }
            let before = intrinsics::shuffle_up(ends, 1);
            for k in 0..rounds {
                passed.set(k, passed.get(k).min(self.last));
                starts.set(k, intrinsics::shuffle(if lane() > 0 { before } else { 0 }, passed.get(k)));
            }
        }
        (passed, starts)
    }

    /// Writes `f` of each item, of where it is and of what the lane of its segment `holds`, so many `rounds` at a time.
    ///
    /// # Safety
    /// The whole warp calls it, with `rounds` as a constant that suits both ranges. The items are live, and its own.
    #[inline]
    pub unsafe fn write<R: Read, W: Write, H: Copy>(
        self,
        (rounds, holds): (usize, MaybeUninit<H>),
        (input, output): (&R, &W),
        f: impl Fn(MaybeUninit<H>, SegmentPosition, R::Item) -> W::Item,
    ) {
        let (Self { from, count, first, ends, rank, .. }, mut at) = (self, 0);
        let together = const { max(1, HELD_BYTES / max(1, size_of::<H>())) };
        // SAFETY: the whole warp takes each step, only items below the count are used, and each is read before it is
        // written.
        unsafe {
            let before = intrinsics::shuffle_up(ends, 1);
            let is_short = lane() > 0 && before > 0 && ends < count && ends.wrapping_sub(before) < LANES as u32;
            let are_long = intrinsics::ballot(is_short) == 0;
            while at < count {
                let place = |k: usize| at + (k * LANES + lane()) as u32;
                let ((passed, starts), mut results) = (self.locate(rounds, at, are_long), Items::new());
                let mut held = Items::new();
                for k in 0..rounds {
                    // After a closure that can panic, each shuffle would first look for lanes that have stopped.
                    if k % together == 0 {
                        (0..together.min(rounds - k))
                            .for_each(|j| held.set(j, warp::shuffle(holds, passed.get(k + j) as usize)));
                    }
                    if place(k) < count {
                        let before = if starts.get(k) == 0 { rank } else { 0 };
                        let rank = before.wrapping_add(place(k).wrapping_sub(starts.get(k)) as usize);
                        let position = SegmentPosition { segment: first + passed.get(k) as usize, rank };
                        results.set(k, f(held.get(k % together), position, input.get(from + place(k) as usize)));
                    }
                }
                for k in 0..rounds {
                    if place(k) < count {
                        output.put(from + at as usize + lane() + k * LANES, results.get(k));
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
                Batch { from, count, first, last, ends, rank }.write(
                    (rounds, MaybeUninit::new(())),
                    (&self.input, &self.output),
                    |_, position, item| (self.f)(position, item),
                );
                (from, first, is_lost) = (from + count as usize, first + LANES, count == 0);
            }
        }
    }
}
