//! A partition into three in one pass. It is a selection that counts two ways at once, in the halves of a word.

use super::Tuning;
use super::prefetch::prefetch_ahead;
use super::tuning::{LARGEST_PARKED, resident};
use crate::block::{LookBack, Outlet, PipelineShared, sum_warps};
use crate::entry::Kernel;
use crate::range::{Read, Write};
use crate::thread::{self, Flagged, Footprint, Items, Shape, Share, Tiling, intrinsics};
use crate::{Plain, warp};
use core::mem::MaybeUninit;

tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 80, resident_blocks: 4, prefetch_kib: 2048 });

/// The most bytes in an item.
pub const LARGEST: usize = LARGEST_PARKED;

/// Which of three outputs an item goes to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// The first.
    First,
    /// The second.
    Second,
    /// The third.
    Rest,
}

/// How many items go the first way, and how many the second.
pub type Counts = (usize, usize);

/// The counts of both.
#[inline]
pub fn add(a: Counts, b: Counts) -> Counts {
    (a.0.wrapping_add(b.0), a.1.wrapping_add(b.1))
}

/// The counts within a tile, from the halves of a word.
#[inline]
fn halves(word: u32) -> (u32, u32) {
    (word & 0xffff, word >> 16)
}

/// Each item goes to the outlet of its way, in order.
#[derive(Clone, Copy)]
pub struct ThreeWay<R, A, B, C, W, T> {
    /// The number of items.
    pub len: usize,
    /// The items, which have at most [`LARGEST`] bytes.
    pub input: R,
    /// One for each way.
    pub outlets: (Outlet<A>, Outlet<B>, Outlet<C>),
    /// Made for [`tiles`](Self::tiles).
    pub look_back: LookBack<Counts>,
    /// Index 0 gets the counts.
    pub counts: W,
    /// The tuning. A tile has fewer than 2^16 items.
    pub tuning: T,
}

impl<I: Plain, R: Read<Item = (Way, I)>, A, B, C, W: Write<Item = Counts>, T: Tuning> ThreeWay<R, A, B, C, W, T>
where
    A: Write<Item = I>,
    B: Write<Item = I>,
    C: Write<Item = I>,
{
    const TILING: Tiling = Tiling {
        shape: Shape::wide(R::FOOTPRINT.then(Footprint::staged::<I>()), T::BYTES_PER_THREAD, Shape::MOST_ITEMS),
        threads: T::THREADS,
        has_full: true,
        spreads: false,
    };
    const TILE: usize = Self::TILING.full_len();
    const SHARED: PipelineShared<Counts, u32, I> = PipelineShared::new(T::WARPS, Self::TILE);

    /// The number of tiles of `len` items.
    pub fn tiles(len: usize) -> usize {
        Self::TILING.tiles(len, 0)
    }

    /// The size of the grid.
    pub fn blocks(&self, multiprocessors: usize) -> usize {
        self.look_back.blocks(multiprocessors * T::PARAMETERS.resident_blocks, true)
    }

    /// Reads a tile and parks it on a side, way after way. Gives its counts, in one word and apart.
    ///
    /// # Safety
    /// The whole block calls it, with a barrier since the last call. The indices of the share are live.
    #[inline]
    unsafe fn park(&self, share: Share, side: bool) -> (u32, MaybeUninit<Counts>) {
        let (mut values, mut marks, width) = (Items::new(), [0, 0], share.shape.width);
        // SAFETY: the whole block is here, and only slots that have an item are used. The sum over the warps is a
        // barrier, and positions are distinct and inside the tile.
        unsafe {
            let fetched = self.input.fetch(share);
            for k in share.slots() {
                if share.has(k) {
                    let (way, value) = self.input.item(&fetched, share, k);
                    values.set(k, value);
                    marks[0] |= u32::from(intrinsics::opaque_flag(way == Way::First)) << k;
                    marks[1] |= u32::from(intrinsics::opaque_flag(way == Way::Second)) << k;
                }
            }
            let (first, second) = (intrinsics::opaque(marks[0]), intrinsics::opaque(marks[1]));
            let (firsts, seconds) = (warp::rank(share.shape, first), warp::rank(share.shape, second));
            let (before, all) = sum_warps(firsts.1 | seconds.1 << 16, Self::SHARED.warps);
            let ((firsts_before, seconds_before), (all_firsts, all_seconds)) = (halves(before), halves(all));
            for round in 0..share.shape.rounds {
                let mut next_first = firsts_before + firsts.0.get(round);
                let mut next_second = all_firsts + seconds_before + seconds.0.get(round);
                let mut next_rest =
                    2 * all_firsts + all_seconds + share.position(round * width) - next_first - next_second;
                for k in round * width..(round + 1) * width {
                    let (is_first, is_second) = (first & (1 << k) != 0, second & (1 << k) != 0);
                    let position = if is_first {
                        next_first
                    } else if is_second {
                        next_second
                    } else {
                        next_rest
                    };
                    if share.has(k) {
                        Self::SHARED.parked.half(side).set(position as usize, values.get(k));
                    }
                    next_first += u32::from(is_first);
                    next_second += u32::from(is_second);
                    next_rest += u32::from(!is_first & !is_second);
                }
            }
            (all, MaybeUninit::new((all_firsts as usize, all_seconds as usize)))
        }
    }

    /// Writes a tile of `len` items from `start` on. The last tile reports the counts.
    ///
    /// # Safety
    /// The whole block calls it, a barrier after it parked that tile on that side. The numbers are the tile's.
    #[inline]
    unsafe fn drain(&self, tile: usize, side: bool, (start, len): (usize, usize), own: u32, before: Flagged<Counts>) {
        let (staged, (firsts, seconds), before) =
            (Self::SHARED.parked.half(side), halves(own), before.kept().unwrap_or((0, 0)));
        // SAFETY: the look-back gave the tile its own stretch of each output, and one thread of the grid writes the
        // counts.
        unsafe {
            if thread::index() == 0 && tile + 1 == self.look_back.tiles() {
                self.counts.put(0, add(before, (firsts as usize, seconds as usize)));
            }
            self.outlets.0.drain(T::THREADS, staged, 0..firsts, before.0);
            self.outlets.1.drain(T::THREADS, staged, firsts..firsts + seconds, before.1);
            self.outlets.2.drain(T::THREADS, staged, firsts + seconds..len as u32, start - before.0 - before.1);
        }
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<I: Plain, R: Read<Item = (Way, I)>, A, B, C, W: Write<Item = Counts>, T: Tuning> Kernel
    for ThreeWay<R, A, B, C, W, T>
where
    A: Write<Item = I>,
    B: Write<Item = I>,
    C: Write<Item = I>,
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(R::FOOTPRINT.largest);
    const SHARED_BYTES: usize = Self::SHARED.layout.bytes;

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: the tile is full.
        let park = |tile, side| unsafe {
            prefetch_ahead::<T, R>(&self.input, self.len, tile, Self::TILE);
            self.park(Self::TILING.full(tile), side)
        };
        // SAFETY: `park` staged the tile.
        let write =
            |tile, side, own, before| unsafe { self.drain(tile, side, (tile * Self::TILE, Self::TILE), own, before) };
        let (full, shared) = (Self::TILING.full_tiles(self.len, 0), Self::SHARED.look_back);
        // SAFETY: the whole block is here. A short tile ends at the length, and the look-back includes a barrier.
        unsafe {
            let Some(tile) = self.look_back.pipeline(shared, full, add, park, write) else { return };
            let (share, len) = Self::TILING.short(self.len, full, tile);
            let (own, counts) = self.park(share, false);
            self.look_back.post(tile, counts, add);
            self.drain(tile, false, (share.start, len), own, self.look_back.prefix(shared, tile, add));
        }
    }
}
