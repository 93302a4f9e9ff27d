//! Selects among the items of many ranges, in two launches.
//!
//! In the first, each block takes a part of the rows, and stores their ranges. A part with few items is *light*. While
//! all parts so far are light, the block also selects its items, so a small input needs no more. The other parts are
//! the *rest*, whose items the second launch shares out evenly.

use super::Tuning;
use super::select::Select;
use super::shortened::Shorten;
use super::tuning::resident;
use super::zero::Zero;
use crate::Plain;
use crate::block::{LookBack, LookBackShared, Outlet, Shared, SharedLayout, fold_warps, sum_warps};
use crate::entry::Kernel;
use crate::fault::Fault;
use crate::range::{Address, Concatenated, Directory, Flagged, Header, Map, Memory, Offsets, Read, StoredLen};
use crate::range::{Write, lengths};
use crate::thread::path::bisect;
use crate::thread::{self, LANES, intrinsics, max, min};
use crate::warp;
use core::mem::MaybeUninit;
use core::ops::Range;

tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 64, resident_blocks: 4 });

/// The size of the largest grid.
pub const MOST_PARTS: usize = 512;
/// The logarithm of the spacing of the rest's directory.
pub const SHIFT: u32 = 8;
/// Parts have a power of two of rows, and at least this many.
const SHORTEST_PART: usize = 64;
/// So many blocks take a ticket whether they are needed or not.
const EARLY_BLOCKS: u32 = 32;
/// A light part has at most this many items for each thread, which wait for each other.
const MOST_ROUNDS: usize = 4;

/// The items of some parts, and those of the light parts at their front.
#[derive(Clone, Copy)]
pub struct Items {
    all: usize,
    light: usize,
}

impl Items {
    #[inline]
    fn are_light(self) -> bool {
        self.all == self.light
    }

    #[inline]
    fn and(self, later: Self) -> Self {
        let light = if self.are_light() { self.light.wrapping_add(later.light) } else { self.light };
        Self { all: lengths::add(self.all, later.all), light }
    }

    #[inline]
    fn rest(self) -> usize {
        self.all.wrapping_sub(self.light)
    }
}

/// What the first launch leaves for the second.
#[derive(Clone, Copy)]
pub struct Rest {
    header: Header,
    /// How many items of the light parts were kept. It is only written if there is a rest.
    pub kept: usize,
}

/// The scratch of both launches.
#[derive(Clone, Copy)]
pub struct Stored<R: Copy> {
    /// For each row, and one more: where its items start among those of the rest.
    pub starts: Memory<usize>,
    /// For each row.
    pub ranges: Memory<MaybeUninit<R>>,
    /// Enough for the most items.
    pub entries: Address<usize>,
    /// One of them.
    pub rest: Address<Rest>,
}

impl<R: Copy> Stored<R> {
    /// The items of the rest, once it has been given its header.
    #[inline]
    pub fn concatenated(self) -> Concatenated<Memory<usize>, R> {
        let offsets = Offsets { inner: self.starts, segments: 1, first: 0, len: usize::MAX };
        Concatenated { directory: Directory { offsets, entries: self.entries, shift: SHIFT }, ranges: self.ranges }
    }
}

/// The first launch.
#[derive(Clone, Copy)]
pub struct FlatSelect<I, R: Copy, F, U, C, T> {
    /// The most rows.
    pub len: usize,
    /// Their number.
    pub count: StoredLen,
    /// For each row the length of its range, as in [`lengths`], and that range unless it is empty.
    pub input: I,
    /// What becomes of an item.
    pub then: F,
    /// It is a fault if there are more items than this.
    pub most: usize,
    /// For kept items.
    pub outlet: Outlet<Memory<U>>,
    /// Not initialised.
    pub stored: Stored<R>,
    /// Both are made for [`blocks`] tiles. They pass on the parts' items, and how many were kept.
    pub look_backs: (LookBack<Items>, LookBack<usize>),
    /// The words of the second launch's look-back, which this one zeroes as far as they are needed. The number is a
    /// logarithm of no more than the items in one of its tiles.
    pub later_words: (Address<u64>, u32),
    /// If there is no rest, index 0 gets the number of kept items.
    pub result: C,
    /// Where a fault goes.
    pub fault_slot: Address<Fault>,
    /// The tuning.
    pub tuning: T,
}

/// The size of the grid for at most `len` rows.
pub fn blocks(len: usize) -> usize {
    len.div_ceil(SHORTEST_PART).clamp(1, MOST_PARTS)
}

/// How many words the look-back of `len` items may need, if a tile has at least `1 << shift`.
#[inline]
pub const fn later_words(len: usize, shift: u32) -> usize {
    if len == 0 { 0 } else { LookBack::<usize>::words(LookBack::<usize>::most_tiles(len >> shift)) }
}

struct FlatShared<U> {
    items: LookBackShared<Items>,
    kept: LookBackShared<usize>,
    warp_items: Shared<usize>,
    warp_kept: Shared<u32>,
    /// Where each row of a light part starts among its items.
    starts: Shared<u32>,
    parked: Shared<U>,
    layout: SharedLayout,
}

impl<I, R, F, U, C, T> FlatSelect<I, R, F, U, C, T>
where
    I: Read<Item = (usize, MaybeUninit<R>)>,
    R: Read,
    F: Fn(R::Item) -> Flagged<U> + Plain,
    U: Plain,
    C: Write<Item = usize>,
    T: Tuning,
{
    const MOST_LIGHT: usize = min(MOST_ROUNDS * T::THREADS, T::THREADS * T::BYTES_PER_THREAD / max(1, size_of::<U>()));
    const SHARED: FlatShared<U> = {
        let mut layout = SharedLayout::empty();
        FlatShared {
            items: LookBackShared::new(&mut layout),
            kept: LookBackShared::new(&mut layout),
            warp_items: layout.array(T::WARPS),
            warp_kept: layout.array(T::WARPS),
            starts: layout.array(T::THREADS),
            parked: layout.array(Self::MOST_LIGHT),
            layout,
        }
    };

    /// Stores the range of each row, and where it starts within the part. Gives the number of items.
    ///
    /// # Safety
    /// The whole block calls it, once, with its own rows.
    #[inline]
    unsafe fn store(&self, rows: &Range<usize>) -> usize {
        let (mut first, mut items) = (rows.start, 0usize);
        while first < rows.end {
            let row = first + thread::index();
            // SAFETY: the whole block is here, and the row's slots are this thread's until the barrier.
            unsafe {
                let mut len = 0;
                if row < rows.end {
                    let range;
                    (len, range) = self.input.get(row);
                    self.stored.ranges.put(row, range);
                }
                let through = warp::scan(LANES, MaybeUninit::new(len), true, lengths::add).assume_init();
                let (before_warp, all) = fold_warps(through, Self::SHARED.warp_items, 0, lengths::add);
                // It is wrong only if the lengths are a fault.
                let start = items.wrapping_add(before_warp).wrapping_add(through).wrapping_sub(len);
                if (intrinsics::opaque(thread::index() as u32) as usize) < rows.end - first {
                    self.stored.starts.put(row, start);
                }
                Self::SHARED.starts.set(thread::index(), start as u32);
                intrinsics::barrier();
                (first, items) = (first.saturating_add(T::THREADS), lengths::add(items, all));
            }
        }
        items
    }

    /// The range that has an item of a light part, and the item's index in it.
    ///
    /// # Safety
    /// The rows have been stored, and have that item.
    #[inline]
    unsafe fn find(&self, rows: &Range<usize>, position: usize) -> (R, usize) {
        // SAFETY: the caller's promise, and a row with an item has a range.
        unsafe {
            let start = |row| Self::SHARED.starts.get(row) as usize;
            let row = bisect(0, rows.end - rows.start - 1, |row| start(row + 1) <= position);
            (self.stored.ranges.get(rows.start + row).assume_init(), position - start(row))
        }
    }

    /// Parks those of the first `items` that are kept, and gives their number.
    ///
    /// # Safety
    /// The whole block calls it, once. There are no such items, or they are those of its stored rows, which are light.
    #[inline]
    unsafe fn park(&self, rows: &Range<usize>, items: usize) -> u32 {
        let mut kept = 0u32;
        for round in 0..intrinsics::opaque(items.div_ceil(T::THREADS) as u32) {
            let position = round as usize * T::THREADS + thread::index();
            // SAFETY: the whole block is here, and each kept item has its own slot.
            unsafe {
                let mut item = Flagged::none();
                if position < items {
                    let (range, i) = self.find(rows, position);
                    item = (self.then)(range.get(i));
                }
                let lanes = intrinsics::ballot(intrinsics::opaque_flag(item.is_kept()));
                let (before_warp, all) = sum_warps(lanes.count_ones(), Self::SHARED.warp_kept);
                if lanes & (1 << thread::lane()) != 0 {
                    let rank = before_warp + (lanes & ((1 << thread::lane()) - 1)).count_ones();
                    Self::SHARED.parked.write((kept + rank) as usize, item.value());
                }
                intrinsics::barrier();
                kept += all;
            }
        }
        kept
    }

    /// Makes the stored rows those with these `positions` of the rest, and readies the second launch for them.
    ///
    /// # Safety
    /// The whole block calls it, once, with as many positions as its rows have items. They are within the most.
    #[inline]
    unsafe fn leave(&self, rows: &Range<usize>, positions: Range<usize>) {
        let (Directory { offsets, entries, .. }, (words, shift)) =
            (self.stored.concatenated().directory, self.later_words);
        // Unrolled, the loops would take longer to start than to run.
        let step = max(1, intrinsics::opaque(T::THREADS as u32) as usize);
        let own = |all: Range<usize>| (all.start + thread::index()..all.end).step_by(step);
        // SAFETY: the rows, entries and words are this block's, and the searches read only the starts of its rows.
        unsafe {
            for row in own(rows.clone()) {
                self.stored.starts.put(row, self.stored.starts.get(row) + positions.start);
            }
            intrinsics::barrier();
            let (mut row, last) = (rows.start, rows.end - 1);
            for entry in own(positions.start.div_ceil(1 << SHIFT)..positions.end.div_ceil(1 << SHIFT)) {
                if row < last && offsets.start(row + 1) <= entry << SHIFT {
                    row = offsets.find(entry << SHIFT, row, last);
                }
                entries.at(entry).write(row);
            }
            for word in own(later_words(positions.start, shift)..later_words(positions.end, shift)) {
                words.at(word).write(0);
            }
        }
    }

    /// Writes what follows from the items of all `rows`. If there is no rest, so many were `kept`.
    ///
    /// # Safety
    /// One thread of the last part calls it.
    #[inline]
    unsafe fn finish(&self, rows: usize, items: Items, kept: usize) {
        let (len, Stored { starts, entries, rest, .. }) = (items.rest(), self.stored);
        // SAFETY: no other thread writes these. With no fault, the entry is within the most.
        unsafe {
            if items.all > self.most {
                lengths::fault(items.all, self.most).raise(self.fault_slot.at(0));
            }
            (*rest.at(0)).header = Header { len, segments: rows, shift: SHIFT as usize };
            if len == 0 {
                return self.result.put(0, kept);
            }
            starts.put(rows, len);
            entries.at(len.div_ceil(1 << SHIFT)).write(rows - 1);
        }
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<I, R, F, U, C, T> Kernel for FlatSelect<I, R, F, U, C, T>
where
    I: Read<Item = (usize, MaybeUninit<R>)>,
    R: Read,
    F: Fn(R::Item) -> Flagged<U> + Plain,
    U: Plain,
    C: Write<Item = usize>,
    T: Tuning,
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(max(size_of::<U>(), R::FOOTPRINT.largest));
    const SHARED_BYTES: usize = Self::SHARED.layout.bytes;

    #[inline]
    unsafe fn run(&self) {
        let (mut of_items, mut of_kept) = self.look_backs;
        // SAFETY: whole blocks take each branch. A part that follows only light ones waits only for those.
        unsafe {
            let count = self.count.within(self.len);
            // The first tickets are on their way while the count is.
            let is_early = intrinsics::block() < EARLY_BLOCKS;
            let mut part = if is_early { of_items.claim(Self::SHARED.items) } else { 0 };
            let shift = (count.saturating_sub(1) / MOST_PARTS).max(SHORTEST_PART - 1).ilog2() + 1;
            let parts = (count.saturating_sub(1) >> shift) + 1;
            let is_needed = of_items.shorten(parts) & of_kept.shorten(parts);
            if intrinsics::opaque(intrinsics::block()) >= EARLY_BLOCKS {
                part = if is_needed { of_items.claim(Self::SHARED.items) } else { parts };
            }
            if part >= parts {
                return;
            }
            let rows = part << shift..min(count, (part + 1) << shift);
            let all = self.store(&rows);
            let is_light = all == 0 || (all <= Self::MOST_LIGHT && rows.end - rows.start <= T::THREADS);
            let own = Items { all, light: if is_light { all } else { 0 } };
            of_items.post(part, MaybeUninit::new(own), Items::and);
            if thread::index() < own.light {
                let (range, i) = self.find(&rows, thread::index());
                range.columns(i, |column| intrinsics::prefetch(column.item));
            }
            let before = of_items.prefix(Self::SHARED.items, part, Items::and).kept();
            let before = before.unwrap_or(Items { all: 0, light: 0 });
            let (through, mut kept) = (before.and(own), 0);
            if before.are_light() {
                let parked = self.park(&rows, own.light);
                of_kept.post(part, MaybeUninit::new(parked as usize), usize::wrapping_add);
                kept = of_kept.prefix(Self::SHARED.kept, part, usize::wrapping_add).kept().unwrap_or(0);
                self.outlet.drain(T::THREADS, Self::SHARED.parked, 0..parked, kept);
                kept += parked as usize;
                if thread::index() == 0 && !through.are_light() {
                    (*self.stored.rest.at(0)).kept = kept;
                }
            }
            if !through.are_light() && through.all <= self.most {
                self.leave(&rows, before.rest()..through.rest());
            }
            if thread::index() == 0 && part + 1 == parts {
                self.finish(count, through, kept);
            }
        }
    }
}

/// What cuts a selection down to the rest. It also zeroes the words of the first launch's look-backs again.
#[derive(Clone, Copy)]
pub struct ToRest(pub Address<Rest>, pub Zero);

// SAFETY: the look-back gets the tiles of the rest, and the outlet the room that is left.
unsafe impl<R, F, U, N, C, T> Shorten<ToRest>
    for Select<Map<Concatenated<Memory<usize>, R>, F>, Memory<U>, N, C, T, false>
where
    R: Read,
    F: Fn(R::Item) -> Flagged<U> + Plain,
    U: Plain,
    N: Write<Item = U>,
    C: Write<Item = usize>,
    T: Tuning,
{
    #[inline]
    unsafe fn shorten(&mut self, ToRest(rest, used): ToRest) -> bool {
        const { assert!(T::THREADS == Zero::THREADS) };
        // SAFETY: the caller's promise. If there is a rest, the first launch has written all of it.
        unsafe {
            let header = (*rest.at(0)).header;
            used.run();
            if header.len == 0 {
                return false;
            }
            let (Outlet { output, room }, kept) = (self.yes, min(self.yes.room, (*rest.at(0)).kept));
            self.yes = Outlet { output: Memory::new(output.0.at(kept)), room: room - kept };
            (self.len, self.input.0) = (header.len, self.input.0.with(header));
        }
        self.look_back.shorten(Self::tiles(self.len))
    }
}
