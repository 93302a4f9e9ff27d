//! Merges that prove they lost no item, and the stable sort of a tile that is built from them.

use super::{MergeTile, Shared, SharedLayout};
use crate::thread::{self, Items, intrinsics};
use crate::warp::WAYS;
use core::mem::MaybeUninit;

/// A [`MergeTile`] with room to check each thread's walk against its neighbour's.
#[derive(Clone, Copy)]
pub struct Sorter<T> {
    /// The items.
    pub tile: MergeTile<T>,
    /// For each thread, the left position at which its walk starts.
    starts: Shared<u32>,
    /// Both of these.
    pub layout: SharedLayout,
}

impl<T: Copy> Sorter<T> {
    /// About `bytes` for each of `threads` threads, at the start of shared memory.
    pub const fn new(threads: usize, bytes: usize) -> Self {
        let mut layout = SharedLayout::empty();
        Self { tile: MergeTile::new(&mut layout, threads, bytes), starts: layout.array(threads), layout }
    }

    /// The sorter for `count` items, with its tile [spread out](MergeTile::spread_out) if it `spreads`.
    #[inline]
    pub fn for_count(self, count: u32, spreads: bool) -> Self {
        if spreads { Self { tile: self.tile.spread_out(count), ..self } } else { self }
    }

    /// Merges `start..middle` and `middle..end` in place. A barrier must come before the next use of other slots.
    ///
    /// Returns whether this thread's walk missed the start of the next. If no thread's did, no item was lost.
    ///
    /// # Safety
    /// The whole block calls it, each thread with the runs that its positions lie in.
    #[inline]
    pub unsafe fn merge<const LONG_RUNS: bool>(
        self,
        start: u32,
        middle: u32,
        end: u32,
        less: impl Fn(T, T) -> bool,
    ) -> bool {
        let (thread, next) = (thread::index(), self.tile.first() + self.tile.used as u32);
        // SAFETY: the barrier lies between all reads of the runs and all writes, and between the two uses of `starts`.
        unsafe {
            let (merged, walked) = self.tile.merge::<LONG_RUNS>(self.tile.first(), start, middle, end, less);
            self.starts.set(thread, walked.start);
            intrinsics::barrier();
            self.tile.put_back(&merged);
            walked.end != if next < end { self.starts.get(thread + 1) } else { middle }
        }
    }

    /// As [`merge`](Self::merge), but this thread's positions start at `first` and stop at `end`, so that other runs
    /// can lie behind them. Its guarded writes would cost a sort of whole tiles about 4%.
    ///
    /// # Safety
    /// The whole block calls it. The threads of a pair of runs are adjacent, and their positions cover it.
    #[inline]
    pub(super) unsafe fn merge_from<const LONG_RUNS: bool>(
        self,
        first: u32,
        start: u32,
        middle: u32,
        end: u32,
        less: impl Fn(T, T) -> bool,
    ) -> bool {
        let (tile, thread, count) = (self.tile, thread::index(), end.saturating_sub(first));
        // SAFETY: the barrier lies between all reads of the runs and all writes, and between the two uses of `starts`.
        unsafe {
            let (mut merged, mut walked) = (Items::new(), 0..0);
            if LONG_RUNS || count > 0 {
                // If `less` moved, rustc would test later whether it had, and copy the barrier into both branches.
                (merged, walked) = tile.merge::<LONG_RUNS>(first, start, middle, end, &less);
                self.starts.set(thread, walked.start);
            }
            intrinsics::barrier();
            if count == 0 {
                return false;
            }
            for k in tile.own_slots() {
                if (k as u32) < count {
                    tile.slots.write(first as usize + k, merged.get(k));
                }
            }
            walked.end != if count > tile.used as u32 { self.starts.get(thread + 1) } else { middle }
        }
    }

    /// Merges four runs, which have these `ends`: first in pairs, and then the pairs. It ends with a barrier.
    ///
    /// Returns whether this thread saw a sign of a lost item.
    ///
    /// # Safety
    /// The whole block calls it, after a barrier. The runs leave at least one thread's worth of the tile empty.
    #[inline]
    pub unsafe fn merge_four(self, mut ends: [u32; WAYS], less: impl Fn(T, T) -> bool) -> bool {
        let (items, mut lost) = (self.tile.used as u32, false);
        for _ in 0..intrinsics::opaque(2) {
            let [a, b, c, d] = ends;
            if (0 < a && a < b) || (b < c && c < d) {
                let (first, second) = (self.tile.first(), b.next_multiple_of(items));
                let (first, start, middle, end) =
                    if first < second { (first, 0, a, b) } else { (first - second + b, b, c, d) };
                // SAFETY: all threads have the same ends, and the spare thread lets the second pair start at a new one.
                unsafe {
                    lost |= self.merge_from::<true>(first, start, middle, end, &less);
                    intrinsics::barrier();
                }
            }
            ends = [b, d, d, d];
        }
        lost
    }

    /// Sorts the first `count` positions, stably. Returns whether this thread saw a sign of a lost item.
    ///
    /// # Safety
    /// The whole block calls it, after a barrier, and those slots hold items.
    #[inline]
    pub unsafe fn sort(self, count: u32, less: impl Fn(T, T) -> bool) -> bool {
        let (items, thread) = (self.tile.used as u32, thread::index() as u32);
        // SAFETY: a barrier starts each round, and all threads do the same number of them.
        unsafe {
            self.sort_own(count.saturating_sub(self.tile.first()) as usize, 0, &less);
            let (mut lost, mut threads_in_run) = (false, 1);
            while threads_in_run * items < count {
                let start = (thread & !(2 * threads_in_run - 1)) * items;
                let bound = |runs: u32| count.min(start + runs * threads_in_run * items);
                intrinsics::barrier();
                lost |= self.merge::<false>(bound(0), bound(1), bound(2), &less);
                threads_in_run *= 2;
            }
            lost
        }
    }

    /// Sorts this thread's positions, of which `live` hold items, by exchanges of neighbours only: that is stable.
    ///
    /// Position `k` is not exchanged with the one before if bit `k` of `heads` is set.
    ///
    /// # Safety
    /// No other thread uses this one's slots meanwhile, and the first `live` hold items.
    #[inline]
    pub(super) unsafe fn sort_own(self, live: usize, heads: u32, less: impl Fn(T, T) -> bool) {
        let mut own = Items::<MaybeUninit<T>>::new();
        // SAFETY: the slots are this thread's, and `less` only sees live ones.
        unsafe {
            for k in self.tile.own_slots() {
                own.set(k, self.tile.slots.read(self.tile.first() as usize + k));
            }
            // Two sweeps in each turn of a loop that stays rolled, or the code would grow with the square of the items.
            for _ in 0..live.min(self.tile.used).div_ceil(2) {
                for parity in 0..2 {
                    for pair in (0..(self.tile.items - 1) / 2).take_while(|pair| 2 * pair + 1 < self.tile.used) {
                        let k = 2 * pair + parity;
                        let (a, b) = (own.get(k), own.get(k + 1));
                        let swap = k + 1 < live && heads & (2 << k) == 0 && less(b.assume_init(), a.assume_init());
                        own.set(k, if swap { b } else { a });
                        own.set(k + 1, if swap { a } else { b });
                    }
                }
            }
            self.tile.put_back(&own);
        }
    }
}
