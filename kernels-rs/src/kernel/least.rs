//! The few least items of each piece of a range, in order, in one read of it.
//!
//! A block keeps candidates in shared memory. Once it has `k`, the last of those bounds all later ones, and in most
//! inputs few items pass that bound. A thread that has many to offer starts with its least, so that the bound soon
//! tightens.

use super::Tuning;
use super::prefetch::prefetch_tile;
use super::tuning::resident;
use crate::block::{Shared, SharedLayout};
use crate::entry::Kernel;
use crate::integer::Integer;
use crate::range::{Offsets, Read, Write};
use crate::thread::{self, Footprint, Items, LANES, Shape, Share, intrinsics, max};
use crate::{Plain, warp};
use core::mem::MaybeUninit;
use core::ops::Range;

tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 64, resident_blocks: 4 });

/// The largest `k`.
pub const MOST_KEPT: usize = 1024;
/// The candidates that a block or a thread of the CPU has room for.
pub const ROOM: usize = 2 * MOST_KEPT;
/// The most items in a piece.
pub const LONGEST_PIECE: usize = 1 << 30;

const MOST_ITEMS: usize = 16;
/// A thread that has more than this many to offer starts with its least.
const MOST_OFFERED: u32 = 4;

/// A key, as an unsigned number.
pub trait Number: Plain + Ord + Into<u128> {
    /// The least.
    const MIN: Self;
    /// The greatest.
    const MAX: Self;
}

impl Number for u32 {
    const MIN: Self = 0;
    const MAX: Self = Self::MAX;
}

impl Number for u64 {
    const MIN: Self = 0;
    const MAX: Self = Self::MAX;
}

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

/// A key, and the position of its item in the piece. They are ordered as in a stable sort.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(align(8))]
pub struct Candidate<K> {
    /// The key.
    pub key: K,
    /// The position.
    pub position: u32,
}

impl<K: Number> Candidate<K> {
    /// It comes after that of any item.
    const LAST: Self = Self { key: K::MAX, position: u32::MAX };

    /// As `<`, with no branch.
    #[inline]
    fn precedes(self, other: Self) -> bool {
        let joined = |Self { key, position }| key.into() << u32::BITS | u128::from(position);
        if size_of::<K>() == size_of::<u32>() {
            (joined(self) as u64) < joined(other) as u64
        } else {
            joined(self) < joined(other)
        }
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
    /// One for each warp.
    bounds: Shared<Candidate<K>>,
    slots: Shared<Candidate<K>>,
}

impl<K: Number> Candidates<K> {
    const IN_SHARED: Self = {
        let mut layout = SharedLayout::empty();
        Self { count: layout.array(1), bounds: layout.array(LANES), slots: layout.array(ROOM) }
    };

    /// A bound that at least `k` of the threads' own candidates precede, found with no sort: each warp has its share of
    /// them.
    ///
    /// # Safety
    /// The whole block, of so many `warps`, calls it, once. It includes a barrier.
    #[inline]
    unsafe fn first_bound(self, own: Candidate<K>, k: u32, warps: usize) -> Candidate<K> {
        let share = k.div_ceil(warps as u32);
        // SAFETY: the whole warp is here, and one of its lanes writes its slot before the barrier.
        unsafe {
            let is_before = |lane| warp::shuffle(MaybeUninit::new(own.key), lane).assume_init() < own.key;
            let rank: u32 = (0..LANES).map(|lane| u32::from(is_before(lane))).sum();
            // Where keys tie, more lanes are among the first than the share, which only loosens the bound.
            let mut last = if rank < share { own } else { Candidate { key: K::MIN, position: 0 } };
            for step in 0..LANES.ilog2() {
                let other = warp::shuffle(MaybeUninit::new(last), thread::lane() ^ (1 << step)).assume_init();
                last = if last.precedes(other) { other } else { last };
            }
            if thread::lane() == 0 {
                self.bounds.set(thread::warp(), last);
            }
            intrinsics::barrier();
            let later = |a: Candidate<K>, b| if a.precedes(b) { b } else { a };
            let Candidate { key, position } = (0..warps).map(|warp| self.bounds.get(warp)).fold(last, later);
            Candidate { key, position: position.saturating_add(1) }
        }
    }

    /// Sorts them, and gives their number.
    ///
    /// # Safety
    /// The whole block, of `threads`, calls it, a barrier after the last change. It ends with a barrier.
    #[inline]
    unsafe fn sort(self, threads: u32) -> u32 {
        // SAFETY: the caller's promise.
        unsafe {
            let count = self.count.get(0);
            if count <= threads {
                self.sort_by_counting(count)
            } else {
                self.sort_by_network(count, threads)
            }
            intrinsics::barrier();
            count
        }
    }

    /// Each thread counts those that precede one.
    ///
    /// # Safety
    /// As for [`sort`](Self::sort), with a thread for each of the `count`. A barrier must follow.
    #[inline]
    unsafe fn sort_by_counting(self, count: u32) {
        let (mut own, mut rank) = (Candidate::LAST, 0);
        // SAFETY: the barrier lies between all reads and all writes, and no two candidates have one rank.
        unsafe {
            if (thread::index() as u32) < count {
                own = self.slots.get(thread::index());
                rank = (0..count).map(|other| u32::from(self.slots.get(other as usize).precedes(own))).sum();
            }
            intrinsics::barrier();
            if (thread::index() as u32) < intrinsics::opaque(count) {
                self.slots.set(rank as usize, own);
            }
        }
    }

    /// A bitonic network whose exchanges all put the lesser first, so those with a slot past the end can be left out.
    ///
    /// # Safety
    /// As for [`sort`](Self::sort). A barrier must follow.
    #[inline]
    unsafe fn sort_by_network(self, count: u32, threads: u32) {
        // SAFETY: the pairs of a step are disjoint. A warp's have the same slots in all steps that are no wider than
        // it.
        unsafe {
            let mut run = 1;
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
        }
    }
}

impl<O, R: Read, F: Fn(R::Item) -> K + Plain, K: Number, W, T: Tuning> Least<O, R, F, W, T> {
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

/// A thread's keys of one tile.
#[derive(Clone, Copy)]
struct Held<K: Copy> {
    keys: Items<K>,
    /// Its shape is a constant.
    share: Share,
    /// The position of slot 0 in the piece.
    first: u32,
    /// A bit for each slot that has not been offered or ruled out.
    waiting: u32,
}

impl<K: Number> Held<K> {
    #[inline]
    fn key(&self, k: usize) -> K {
        // SAFETY: it is a slot of the share. One that was not filled holds zero, which is a number.
        unsafe { self.keys.get(k) }
    }

    /// Whether any slot is waiting. The optimiser cannot tell that two calls agree.
    #[inline]
    fn waits(&self) -> bool {
        intrinsics::opaque(self.waiting) != 0
    }

    /// Rules out the slots that do not precede the bound.
    #[inline]
    fn cut(&mut self, bound: Candidate<K>) {
        let bound = Candidate { position: bound.position.saturating_sub(self.first), ..bound };
        let passes = |k| Candidate { key: self.key(k), position: self.share.distance(k) as u32 }.precedes(bound);
        self.waiting &= self.share.slots().fold(0, |bits, k| bits | u32::from(passes(k)) << k);
    }

    /// The first slot with the least key that is waiting, if any is, and its candidate.
    #[inline]
    fn least(&self) -> (usize, Candidate<K>) {
        let (mut slot, mut key) = (0, K::MAX);
        for k in self.share.slots().rev() {
            if (self.waiting & (1 << k) != 0) & (self.key(k) <= key) {
                (slot, key) = (k, self.key(k));
            }
        }
        (slot, Candidate { key, position: self.first + self.share.distance(slot) as u32 })
    }

    /// Adds all that are waiting to the candidates if they are no more than `most`, or else the least. Gives the new
    /// count.
    ///
    /// # Safety
    /// One is waiting. There is room for `most` more, and meanwhile the candidates are only added to.
    #[inline]
    unsafe fn offer(&mut self, to: Candidates<K>, most: u32) -> u32 {
        let count = if self.waiting.count_ones() <= most { self.waiting.count_ones() } else { 1 };
        // SAFETY: the counter gives this thread slots of its own.
        unsafe {
            let mut next = intrinsics::shared_add(to.count.slot(0), count);
            if count < self.waiting.count_ones() {
                let (slot, least) = self.least();
                to.slots.set(next as usize, least);
                self.waiting &= !(1 << slot);
                return next + 1;
            }
            let first = intrinsics::opaque(self.first);
            for k in self.share.slots() {
                if self.waiting & (1 << k) != 0 {
                    let position = first + self.share.distance(k) as u32;
                    to.slots.set(next as usize, Candidate { key: self.key(k), position });
                    next += 1;
                }
            }
            self.waiting = 0;
            next
        }
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<
    O: Read<Item: Integer>,
    R: Read,
    F: Fn(R::Item) -> K + Plain,
    K: Number,
    W: Write<Item = R::Item>,
    T: Tuning,
> Kernel for Least<O, R, F, W, T>
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(2 * max(R::FOOTPRINT.largest, size_of::<K>()));
    const SHARED_BYTES: usize = Candidates::<K>::IN_SHARED.slots.end();

    #[inline]
    unsafe fn run(&self) {
        let (piece, wanted, kept) = (intrinsics::block() as usize, self.pieces.k as u32, Candidates::<K>::IN_SHARED);
        // With so many candidates, all but `k` are dropped. The rest of the room is for the offers of one round.
        let full = (2 * wanted).clamp(T::THREADS as u32 / 2, (ROOM - T::THREADS) as u32);
        let most_offered = ((ROOM as u32 - full) / T::THREADS as u32).min(MOST_OFFERED);
        // SAFETY: all threads take the same turns, and a barrier lies between the offers and any other use of the
        // candidates. A position lies in the piece.
        unsafe {
            let Range { start, end } = self.pieces.indices(piece);
            let (len, mut done, mut bound) = ((end - start) as u32, 0, Candidate::LAST);
            if thread::index() == 0 {
                kept.count.set(0, 0);
            }
            while done < len {
                let (share, left) = (Share::full(Self::SHAPE, start + done as usize), (len - done) as usize);
                if left >= 2 * Self::TILE {
                    prefetch_tile::<T, R>(&self.input, share.start + Self::TILE, Self::TILE);
                }
                let (keys, waiting) =
                    if left < Self::TILE { self.keys(share.truncated(left)) } else { self.keys(share) };
                let mut own = Held { keys, share, first: done + share.position(0), waiting };
                if done == 0 && wanted <= T::THREADS as u32 {
                    let least = if own.waits() { own.least().1 } else { Candidate::LAST };
                    bound = kept.first_bound(least, wanted, T::WARPS);
                }
                own.cut(bound);
                while intrinsics::barrier_any(own.waits()) {
                    let count = if own.waits() { own.offer(kept, most_offered) } else { 0 };
                    if intrinsics::barrier_any(count >= full) {
                        kept.sort(T::THREADS as u32);
                        bound = kept.slots.get(wanted as usize - 1);
                        own.cut(bound);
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
