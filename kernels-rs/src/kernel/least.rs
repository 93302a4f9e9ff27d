//! The few least items of each piece of a range, in order, in one read of it.
//!
//! A block keeps candidates in shared memory. Once it has `k`, the last of those bounds all later ones, and in most inputs
//! few items pass that bound. Each thread offers its least first, so the bound is tight after the first round.

use super::Tuning;
use super::tuning::resident;
use crate::Plain;
use crate::block::{Shared, SharedLayout};
use crate::entry::Kernel;
use crate::integer::Integer;
use crate::order::{Digits, Key};
use crate::range::{Offsets, Read, Write};
use crate::thread::{self, Flagged, Footprint, Items, LANES, Shape, Share, intrinsics, max};
use core::ops::Range;

tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 64, resident_blocks: 5 });

/// The largest `k`.
pub const MOST_KEPT: usize = 1024;
/// The candidates that a block or a thread of the CPU has room for.
pub const ROOM: usize = 2 * MOST_KEPT;
/// The most bytes in a key.
pub const LARGEST_KEY: usize = 8;
/// The most items in a piece.
pub const LONGEST_PIECE: usize = 1 << 30;

const MOST_ITEMS: usize = 16;

/// Segments, each cut into the same number of pieces. The last pieces of a short one are empty.
#[derive(Clone, Copy)]
pub struct Pieces<O> {
    /// The segments. If they have several pieces, they never change their answers.
    pub offsets: Offsets<O>,
    /// The pieces of a segment.
    pub parts: usize,
    /// The most items in a piece: at least `k`, if there are several.
    pub len: usize,
    /// How many items are wanted of each: not 0.
    pub k: usize,
    /// Whether these are the second step: a piece is then the results of all the pieces of one segment.
    pub are_results: bool,
}

impl<O: Read<Item: Integer>> Pieces<O> {
    /// The number of pieces.
    pub fn count(&self) -> usize {
        self.offsets.segments * if self.are_results { 1 } else { self.parts }
    }

    /// The indices of the items of a piece. Its results go to the `k` slots from `piece * k` on.
    ///
    /// # Safety
    /// The offsets are live, and the piece exists.
    #[inline]
    pub unsafe fn indices(&self, piece: usize) -> Range<usize> {
        let Self { offsets, parts, len, k, are_results } = *self;
        let (segment, part) = if are_results { (piece, 0) } else { (piece / parts.max(1), piece % parts.max(1)) };
        // SAFETY: the caller's promise.
        let (start, end) = unsafe { (offsets.start(segment), offsets.start(segment + 1)) };
        let left = end.saturating_sub(start).saturating_sub(part * len);
        let (first, count) = match are_results {
            true => (piece * parts * k, left / len.max(1) * k + k.min(left % len.max(1))),
            false => (offsets.first + start + part * len, left.min(len)),
        };
        first..first + count
    }
}

/// A key, and the position of its item in the piece. No two tie.
#[derive(Clone, Copy)]
pub struct Candidate<K> {
    /// The key.
    pub key: K,
    /// The position.
    pub position: u32,
}

impl<K: Key> Candidate<K> {
    /// Whether it comes before the other in a stable sort.
    #[inline]
    pub fn precedes(self, other: Self) -> bool {
        Digits::precedes(self.key, other.key)
            | (!Digits::precedes(other.key, self.key) & (self.position < other.position))
    }
}

/// Writes the start of a stable sort of each piece, with a block for each.
#[derive(Clone, Copy)]
pub struct Least<O, R, F, W, T> {
    /// The pieces. Their `k` is at most [`MOST_KEPT`].
    pub pieces: Pieces<O>,
    /// The items.
    pub input: R,
    /// The key of an item.
    pub key: F,
    /// Where the results go.
    pub output: W,
    /// The tuning.
    pub tuning: T,
}

/// A block's candidates, and their number.
#[derive(Clone, Copy)]
struct Candidates<K> {
    count: Shared<u32>,
    slots: Shared<Candidate<K>>,
}

impl<K: Key> Candidates<K> {
    const IN_SHARED: Self = {
        let mut layout = SharedLayout::empty();
        Self { count: layout.array(1), slots: layout.array(ROOM) }
    };

    /// Sorts them, and gives their number. It is a bitonic network whose exchanges all put the lesser first, so those
    /// with a slot past the end can be left out.
    ///
    /// # Safety
    /// The whole block, of `threads`, calls it, a barrier after the last change. It ends with a barrier.
    #[inline]
    unsafe fn sort(self, threads: u32) -> u32 {
        // SAFETY: the pairs of a step are disjoint. A warp's have the same slots in all steps that are no wider than it.
        unsafe {
            let (count, mut run) = (self.count.get(0), 1);
            while run < count {
                let mut distance = run;
                while distance > 0 {
                    let mut pair = thread::index() as u32;
                    while 2 * pair < count + distance {
                        let low = pair + (pair & !(distance - 1));
                        let high = if distance == run { low ^ (2 * run - 1) } else { low + distance };
                        if high < count {
                            let (a, b) = (self.slots.get(low as usize), self.slots.get(high as usize));
                            if b.precedes(a) {
                                self.slots.set(low as usize, b);
                                self.slots.set(high as usize, a);
                            }
                        }
                        pair += threads;
                    }
                    let next = if distance == 1 { 2 * run } else { distance / 2 };
                    if distance.max(next) > LANES as u32 {
                        intrinsics::barrier()
                    } else {
                        intrinsics::warp_barrier()
                    }
                    distance /= 2;
                }
                run *= 2;
            }
            intrinsics::barrier();
            count
        }
    }
}

impl<O, R: Read, F: Fn(R::Item) -> K + Plain, K: Key, W, T: Tuning> Least<O, R, F, W, T> {
    const SHAPE: Shape = Shape::wide(R::FOOTPRINT.then(Footprint::staged::<K>()), T::BYTES_PER_THREAD, MOST_ITEMS);
    const TILE: usize = T::THREADS * Self::SHAPE.items();

    /// The keys of this thread's slots, and a bit for each slot that has one.
    ///
    /// # Safety
    /// The indices of the share are live.
    #[inline]
    unsafe fn keys(&self, share: Share) -> (Items<K>, u32) {
        let (mut keys, mut held) = (Items::new(), 0);
        // SAFETY: only slots that have an item are read.
        unsafe {
            let fetched = self.input.fetch(share);
            for k in share.slots() {
                if share.has(k) {
                    keys.set(k, (self.key)(self.input.item(&fetched, share, k)));
                    held |= 1 << k;
                }
            }
        }
        (keys, held)
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<O: Read<Item: Integer>, R: Read, F: Fn(R::Item) -> K + Plain, K: Key, W: Write<Item = R::Item>, T: Tuning>
    Kernel for Least<O, R, F, W, T>
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(2 * max(R::FOOTPRINT.largest, size_of::<K>()));
    const SHARED_BYTES: usize = Candidates::<K>::IN_SHARED.slots.end();

    #[inline]
    unsafe fn run(&self) {
        let (piece, wanted, kept) = (intrinsics::block() as usize, self.pieces.k as u32, Candidates::<K>::IN_SHARED);
        // With so many candidates, all but `k` are dropped. So there is always room for one more from each thread.
        let full = (2 * wanted).next_power_of_two().clamp(T::THREADS as u32, (ROOM - T::THREADS) as u32);
        // SAFETY: all threads take the same turns, and a barrier lies between the offers and any other use of the
        // candidates. A slot is only read if its bit is set, and a position lies in the piece. Zeros are some key.
        unsafe {
            let Range { start, end } = self.pieces.indices(piece);
            let (len, mut done, mut bound) = ((end - start) as u32, 0, Flagged::<Candidate<K>>::none());
            if thread::index() == 0 {
                kept.count.set(0, 0);
            }
            while done < len {
                let share = Share::full(Self::SHAPE, start + done as usize);
                let (keys, mut waiting) = match (len - done) as usize {
                    left if left < Self::TILE => self.keys(share.truncated(left)),
                    _ => self.keys(share),
                };
                let candidate = |k: usize| Candidate { key: keys.get(k), position: done + share.position(k) };
                loop {
                    if let Some(bound) = bound.kept().filter(|_| intrinsics::opaque(waiting) != 0) {
                        waiting &= share.slots().fold(0, |bits, k| bits | u32::from(candidate(k).precedes(bound)) << k);
                    }
                    if !intrinsics::barrier_any(intrinsics::opaque(waiting) != 0) {
                        break;
                    }
                    let mut count = 0;
                    if intrinsics::opaque(waiting) != 0 {
                        let (mut slot, mut key) = (0, keys.get(0));
                        for k in 1..Self::SHAPE.items() {
                            let is_first = waiting & ((1 << k) - 1) == 0;
                            if is_first | ((waiting & (1 << k) != 0) & Digits::precedes(keys.get(k), key)) {
                                (slot, key) = (k, keys.get(k));
                            }
                        }
                        (waiting, count) = (waiting & !(1 << slot), intrinsics::shared_add(kept.count.slot(0), 1) + 1);
                        kept.slots.set(count as usize - 1, Candidate { key, position: done + share.position(slot) });
                    }
                    if intrinsics::barrier_any(count >= full) {
                        kept.sort(T::THREADS as u32);
                        bound = Flagged::new(true, kept.slots.get(wanted as usize - 1));
                        if thread::index() == 0 {
                            kept.count.set(0, wanted);
                        }
                    }
                }
                done += Self::TILE as u32;
            }
            intrinsics::barrier();
            for rank in (thread::index()..kept.sort(T::THREADS as u32).min(wanted) as usize).step_by(T::THREADS) {
                let item = self.input.get(start + kept.slots.get(rank).position as usize);
                self.output.put(piece * self.pieces.k + rank, item);
            }
        }
    }
}
