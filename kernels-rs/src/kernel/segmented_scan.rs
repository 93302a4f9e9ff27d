//! Running folds of segments that are no longer than a few tiles.
//!
//! Each block takes whole segments, a tile at a time, so it needs no look-back. A thread folds adjacent items in shared
//! memory.

use super::Tuning;
use super::prefetch::prefetch_tile;
use super::tuning::resident;
use super::window::Window;
use crate::Operator;
use crate::block::{MergeTile, Shared, SharedLayout, Span};
use crate::entry::Kernel;
use crate::integer::Integer;
use crate::range::{Offsets, Read, Write};
use crate::thread::{self, Flagged, LANES, intrinsics, lane};
use crate::warp;
use core::mem::MaybeUninit;

tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 92, resident_blocks: 4 });

/// Blocks launched for each one that can be resident, so that multiprocessors finish together.
const WAVES: usize = 8;
/// A longer segment would keep the other blocks waiting.
const MOST_TILES: usize = 8;

/// A value, and whether a fold starts again with it.
pub type Term<T> = (bool, T);

/// The fold of two terms.
#[inline]
pub fn join<T>(a: Term<T>, b: Term<T>, op: impl Fn(T, T) -> T) -> Term<T> {
    (a.0 | b.0, if b.0 { b.1 } else { op(a.1, b.1) })
}

/// The term of an item. In an exclusive scan the last of a segment is in no fold, and stands for the next one's `init`.
#[inline]
pub fn term<const EXCLUSIVE: bool, T>(
    (is_first, is_last): (bool, bool),
    item: T,
    init: Option<T>,
    op: impl Fn(T, T) -> T,
) -> Term<T> {
    match init {
        Some(init) if EXCLUSIVE => (is_last, if is_last { init } else { item }),
        Some(init) if is_first => (true, op(init, item)),
        _ => (is_first, item),
    }
}

/// Writes the running folds of each segment.
#[derive(Clone, Copy)]
pub struct ScanSegments<O, R: Read, W, F, T, const EXCLUSIVE: bool> {
    /// They never change their answers, and never fall.
    pub offsets: Offsets<O>,
    /// Their items, which fit shared memory.
    pub input: R,
    /// It may be the memory that `input` reads at the same index.
    pub output: W,
    /// What each fold starts with: `Some` if `EXCLUSIVE`.
    pub init: Option<R::Item>,
    /// The operator.
    pub op: F,
    /// The grid has a block for so many items, from [`stride`](Self::stride).
    pub stride: usize,
    /// The tuning.
    pub tuning: T,
}

type WarpFolds<I> = Shared<Term<MaybeUninit<I>>>;

impl<O: Read<Item: Integer>, R: Read, W: Write<Item = R::Item>, F: Operator<R::Item>, T: Tuning, const EXCLUSIVE: bool>
    ScanSegments<O, R, W, F, T, EXCLUSIVE>
{
    /// A tile, and the fold of each warp's part of it.
    const SHARED: (MergeTile<R::Item>, WarpFolds<R::Item>) = {
        let mut layout = SharedLayout::empty();
        (MergeTile::new(&mut layout, T::THREADS, T::BYTES_PER_THREAD), layout.array(T::WARPS))
    };
    const TILE: usize = Self::SHARED.0.capacity();
    /// The longest segment that suits this kernel.
    pub const LONGEST: usize = MOST_TILES * Self::TILE;

    /// The most blocks for up to `len` items.
    #[inline]
    pub fn most_blocks(len: usize, multiprocessors: usize) -> usize {
        len.div_ceil(Self::TILE / 2).min(multiprocessors * T::PARAMETERS.resident_blocks * WAVES)
    }

    /// Whole tiles, less the room that a window needs to grow by a short segment.
    #[inline]
    pub fn stride(len: usize, longest: usize, multiprocessors: usize) -> usize {
        let (least, room) = (len.div_ceil(Self::most_blocks(len, multiprocessors).max(1)), longest.min(Self::TILE / 2));
        if least <= Self::TILE / 2 { Self::TILE / 2 } else { (least + room).next_multiple_of(Self::TILE) - room }
    }

    /// A bit for each of this thread's positions from `first` on that starts a segment, and for the one after them.
    ///
    /// # Safety
    /// `live` of those positions lie in the window.
    #[inline]
    unsafe fn heads(window: Window<O>, first: usize, live: usize) -> u32 {
        // SAFETY: it is asked about positions of the window, each where the last segment ended.
        let (mut around, mut position, mut heads) = (unsafe { window.walker() }, first, 0);
        while position < first + live {
            let (start, end) = around(position);
            heads |= u32::from(start == first) | if end - first <= live { 1 << (end - first) } else { 0 };
            position = end;
        }
        heads
    }

    /// Visits a thread's `live` slots, `from` one on. Nearly all threads are full, and their loop needs no guards.
    #[inline]
    fn each_slot(from: usize, live: usize, visit: impl FnMut(usize)) {
        match intrinsics::opaque(live as u32) as usize {
            live if live == Self::SHARED.0.items => (from..Self::SHARED.0.items).for_each(visit),
            _ => (from..live).for_each(visit),
        }
    }

    /// Replaces the first `count` items of the tile with their folds. Gives the carry for the next, if this one is full.
    ///
    /// # Safety
    /// The whole block calls it, a barrier after the tile was filled. A thread has `live` items, with these `heads`.
    /// There is a `carry` if the scan is exclusive or the tile starts inside a segment.
    #[inline]
    unsafe fn scan_tile(
        &self,
        count: usize,
        live: usize,
        heads: u32,
        carry: MaybeUninit<R::Item>,
    ) -> MaybeUninit<R::Item> {
        let (tile, by_warp) = Self::SHARED;
        let slot = |k: usize| tile.first() as usize + k;
        // SAFETY: only live slots are read. Live lanes and full warps come first, and only their folds are used. A term
        // that does not start a fold has one before it.
        unsafe {
            let after = |before: MaybeUninit<R::Item>, (restarts, value): Term<R::Item>| {
                if restarts { value } else { (self.op)(before.assume_init(), value) }
            };
            let term = |k: usize| {
                let edges = (heads & (1 << k) != 0, heads & (2 << k) != 0);
                term::<EXCLUSIVE, _>(edges, tile.slots.get(slot(k)), self.init, self.op)
            };
            let mut own = Flagged::lazy(intrinsics::opaque_flag(live > 0), || term(0).1).value();
            Self::each_slot(1, live, |k| own = MaybeUninit::new(after(own, term(k))));

            let restarts = (heads >> u32::from(EXCLUSIVE)) & ((1 << tile.items) - 1) != 0;
            let restarted = intrinsics::ballot(restarts);
            let up_to_lane = restarted << (LANES - 1 - lane());
            let reach = if live > 0 { lane().min(up_to_lane.leading_zeros() as usize) } else { 0 };
            for step in 0..LANES.ilog2() {
                let earlier = warp::shuffle_up(own, 1 << step);
                if reach >= 1 << step {
                    own = MaybeUninit::new((self.op)(earlier.assume_init(), own.assume_init()));
                }
            }
            if lane() == LANES - 1 {
                by_warp.set(thread::warp(), (restarted != 0, own));
            }
            let in_warp = warp::shuffle_up(own, 1);
            intrinsics::barrier();
            let (mut fold, mut all) = (carry, carry);
            for warp in 0..T::WARPS {
                if (warp + 1) * LANES * tile.items <= count {
                    let (restarts, value) = by_warp.get(warp);
                    all = MaybeUninit::new(after(all, (restarts, value.assume_init())));
                }
                fold = if warp < thread::warp() { all } else { fold };
            }
            if lane() > 0 && intrinsics::opaque(live as u32) > 0 {
                fold = MaybeUninit::new(after(fold, (up_to_lane << 1 != 0, in_warp.assume_init())));
            }
            Self::each_slot(0, live, |k| {
                let through = MaybeUninit::new(after(fold, term(k)));
                tile.slots.write(slot(k), if EXCLUSIVE { fold } else { through });
                fold = through;
            });
            all
        }
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<
    O: Read<Item: Integer>,
    R: Read,
    W: Write<Item = R::Item>,
    F: Operator<R::Item>,
    T: Tuning,
    const EXCLUSIVE: bool,
> Kernel for ScanSegments<O, R, W, F, T, EXCLUSIVE>
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(R::FOOTPRINT.largest);
    const SHARED_BYTES: usize = Self::SHARED.1.end();

    #[inline]
    unsafe fn run(&self) {
        let (tile, _) = Self::SHARED;
        // SAFETY: the windows of the blocks cover the length once. Barriers part the uses of the tile.
        unsafe {
            let window = Window::of_block(self.offsets, self.stride);
            let (mut from, mut carry) = (window.start, Flagged::from(self.init).value());
            while from < window.end {
                let count = Self::TILE.min(window.end - from);
                let live = count.saturating_sub(tile.first() as usize).min(tile.items);
                if from + 2 * Self::TILE <= self.offsets.len && from + Self::TILE < window.end {
                    prefetch_tile::<T, R>(&self.input, from + Self::TILE, Self::TILE);
                }
                tile.fill(
                    &self.input,
                    &self.input,
                    Span { left: from, right: 0, left_len: count as u32, len: count as u32 },
                );
                let heads = Self::heads(window, from + tile.first() as usize, live);
                intrinsics::barrier();
                carry = self.scan_tile(count, live, heads, carry);
                tile.drain(&self.output, from, count as u32);
                intrinsics::barrier();
                from += count;
            }
        }
    }
}
