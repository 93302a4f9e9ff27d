//! Two sorted runs in shared memory, and each thread's walk along their merge.

use super::{Shared, SharedLayout};
use crate::thread::intrinsics::opaque_flag;
use crate::thread::path::Path;
use crate::thread::{self, Items, Shape, intrinsics};
use core::hint::select_unpredictable;
use core::mem::MaybeUninit;

/// With fewer items for each thread, the searches of a merge would cost more than its walks save.
const FEWEST_USED: u32 = 3;

/// A tile in shared memory. Thread `t` works on the `used` positions from `t * used`.
#[derive(Clone, Copy)]
pub struct MergeTile<T> {
    /// The items, with some slack behind them for reads past the end.
    pub slots: Shared<T>,
    /// Threads in the block.
    pub threads: usize,
    /// Items that each thread has room for.
    pub items: usize,
    /// How many of those it takes.
    pub used: usize,
}

/// A thread's positions in two adjacent runs of a tile, and the next item of each.
#[derive(Clone, Copy)]
pub struct Cursor<T: Copy> {
    /// The position of the next left item.
    pub left: u32,
    /// The position of the next right item.
    pub right: u32,
    /// Where the left run ends and the right one starts.
    pub middle: u32,
    /// Where the right run ends.
    pub end: u32,
    /// The next left item, if `left < middle`.
    pub left_item: MaybeUninit<T>,
    /// The next right item, if `right < end`.
    pub right_item: MaybeUninit<T>,
}

impl<T: Copy> MergeTile<T> {
    /// Adds a tile to a layout, with about `bytes` for each of `threads` threads.
    pub const fn new(layout: &mut SharedLayout, threads: usize, bytes: usize) -> Self {
        let items = Shape::odd(size_of::<T>(), bytes).items();
        Self { slots: layout.array((threads + 1) * items + 2), threads, items, used: items }
    }

    /// Items in a full tile.
    pub const fn capacity(self) -> usize {
        self.threads * self.items
    }

    /// The tile with `count` items shared among all threads, so that each has fewer to walk one after the other.
    ///
    /// A barrier of the block must then come before [`drain`](Self::drain).
    #[inline]
    pub fn spread_out(self, count: u32) -> Self {
        Self { used: ((count.div_ceil(self.threads as u32).max(FEWEST_USED) | 1) as usize).min(self.items), ..self }
    }

    /// The slots that a thread uses. A loop over them unrolls.
    #[inline]
    pub fn own_slots(self) -> impl Iterator<Item = usize> {
        (0..self.items).take_while(move |&k| k < self.used)
    }

    /// The first position of this thread.
    #[inline]
    pub fn first(self) -> u32 {
        (thread::index() * self.used) as u32
    }

    /// The runs `start..middle` and `middle..end`, for searching.
    ///
    /// # Safety
    /// Those slots hold items, and keep them while the path is used.
    #[inline]
    pub unsafe fn path<F>(
        self,
        start: u32,
        middle: u32,
        end: u32,
        less: F,
    ) -> Path<u32, impl Fn(u32) -> T, impl Fn(u32) -> T, F> {
        // SAFETY: a path stays below its lengths.
        let from = move |first: u32| move |i: u32| unsafe { self.slots.get((first + i) as usize) };
        Path { left: from(start), left_len: middle - start, right: from(middle), right_len: end - middle, less }
    }

    /// A cursor at two positions.
    ///
    /// # Safety
    /// `left <= middle <= right <= end`, and `end` is at most one more than the capacity.
    #[inline]
    pub unsafe fn cursor(self, left: u32, right: u32, middle: u32, end: u32) -> Cursor<T> {
        // SAFETY: the slack covers a position at the end.
        let (left_item, right_item) = unsafe { (self.slots.read(left as usize), self.slots.read(right as usize)) };
        Cursor { left, right, middle, end, left_item, right_item }
    }

    /// Whether every lane of the warp can take all its steps without reaching the end of a run.
    ///
    /// # Safety
    /// The whole warp calls it.
    #[inline]
    pub unsafe fn is_far_from_ends(self, at: &Cursor<T>) -> bool {
        let steps = self.used as u32;
        // SAFETY: the whole warp is here.
        unsafe { intrinsics::ballot((at.left + steps > at.middle) | (at.right + steps > at.end)) == 0 }
    }

    /// Moves a cursor past one item, on the right or else on the left.
    ///
    /// # Safety
    /// The position stays inside the slack.
    #[inline]
    pub unsafe fn advance(self, at: &mut Cursor<T>, on_right: bool) {
        let next = select_unpredictable(on_right, at.right, at.left).wrapping_add(1);
        // SAFETY: the caller's promise.
        let item = unsafe { self.slots.read(next as usize) };
        // Written as choices between pairs, these become guarded moves, which a GPU runs beside its comparisons.
        (at.left, at.left_item) = if on_right { (at.left, at.left_item) } else { (next, item) };
        (at.right, at.right_item) = if on_right { (next, item) } else { (at.right, at.right_item) };
    }

    /// The items from position `first` on of the merge of `start..middle` and `middle..end`, as many as a thread holds.
    /// Also gives the left positions that they came from.
    ///
    /// `LONG_RUNS` adds a faster walk for warps far from the ends; the whole warp must then call it.
    /// Slots for positions past `end` hold no item. Up to there, each holds an item whatever `less` answers.
    ///
    /// # Safety
    /// As for [`path`](Self::path); `start` is at most `first`, or equals `end`.
    #[inline]
    pub unsafe fn merge<const LONG_RUNS: bool>(
        self,
        first: u32,
        start: u32,
        middle: u32,
        end: u32,
        less: impl Fn(T, T) -> bool,
    ) -> (Items<MaybeUninit<T>>, core::ops::Range<u32>) {
        let (diagonal, mut merged) = (first.min(end) - start, Items::new());
        // SAFETY: `less` only sees items inside the runs, and the slack covers a left position that runs on.
        unsafe {
            let from_left = self.path(start, middle, end, &less).merge_split(diagonal);
            let mut at = self.cursor(start + from_left, middle + diagonal - from_left, middle, end);
            let is_far = LONG_RUNS && self.is_far_from_ends(&at);
            let mut walk = |is_far: bool| {
                for k in self.own_slots() {
                    let (has_left, has_right) = (is_far || at.left < middle, is_far || at.right < end);
                    let right_less =
                        (has_left & has_right) && less(at.right_item.assume_init(), at.left_item.assume_init());
                    let take_right = opaque_flag(right_less | (has_right & !has_left));
                    merged.set(k, if take_right { at.right_item } else { at.left_item });
                    self.advance(&mut at, take_right);
                }
            };
            if is_far {
                walk(true)
            } else {
                walk(false)
            }
            (merged, start + from_left..at.left.min(middle))
        }
    }

    /// Puts this thread's items at its positions.
    ///
    /// # Safety
    /// No thread still reads those slots.
    #[inline]
    pub unsafe fn put_back(self, items: &Items<MaybeUninit<T>>) {
        for k in self.own_slots() {
            // SAFETY: the slots are this thread's.
            unsafe { self.slots.write(self.first() as usize + k, items.get(k)) }
        }
    }
}
