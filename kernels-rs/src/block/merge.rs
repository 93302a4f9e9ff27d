//! Two sorted runs in shared memory, and each thread's walk along their merge.

use super::Shared;
use crate::range::{Read, Write};
use crate::thread::intrinsics::opaque_flag;
use crate::thread::path::Path;
use crate::thread::{self, Choice, Items, LANES, Shape, Share, intrinsics};
use crate::warp::WAYS;
use core::hint::select_unpredictable;
use core::mem::MaybeUninit;

/// The parts of two ranges that one tile takes.
#[derive(Clone, Copy)]
pub struct Span {
    /// The first index on the left.
    pub left: usize,
    /// The first index on the right.
    pub right: usize,
    /// How many items come from the left.
    pub left_len: u32,
    /// How many come from both.
    pub len: u32,
}

impl Span {
    /// The items between two cuts, each a count of left and of right items, but at most `most`.
    ///
    /// Unsorted input can put cuts out of order. The span then still lies inside both ranges, and is still `most`
    /// long if the cuts are that far apart in all.
    #[inline]
    pub fn between(from: (usize, usize), to: (usize, usize), most: usize) -> Self {
        let left_len = to.0.saturating_sub(from.0).min(most);
        let right_len = to.1.saturating_sub(from.1).min(most - left_len);
        Self { left: from.0, right: from.1, left_len: left_len as u32, len: (left_len + right_len) as u32 }
    }
}

/// A tile in shared memory. Thread `t` works on the `items` positions from `t * items`.
#[derive(Clone, Copy)]
pub struct MergeTile<T> {
    /// The items, with some slack behind them for reads past the end.
    pub slots: Shared<T>,
    /// Threads in the block.
    pub threads: usize,
    /// Items for each thread.
    pub items: usize,
}

/// A thread's place in two adjacent runs of a tile, and the next item of each.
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
    /// A tile of about `bytes` for each of `threads` threads, from byte `offset` on.
    pub const fn at(offset: usize, threads: usize, bytes: usize) -> Self {
        let items = Shape::odd(size_of::<T>(), bytes).items();
        Self { slots: Shared::at(offset, (threads + 1) * items + 2), threads, items }
    }

    /// Items in a full tile.
    pub const fn capacity(self) -> usize {
        self.threads * self.items
    }

    /// The first position of this thread.
    #[inline]
    pub fn first(self) -> u32 {
        (thread::index() * self.items) as u32
    }

    /// Reads the left part of `span`, and behind it the right part. The caller adds a barrier.
    ///
    /// # Safety
    /// The whole block calls it. The span's indices are live, and it is no longer than the capacity.
    #[inline]
    pub unsafe fn fill(self, left: &impl Read<Item = T>, right: &impl Read<Item = T>, span: Span) {
        let (share, warp_len) = (Share::full(Shape { width: 1, rounds: self.items }, 0), (LANES * self.items) as u32);
        let (from, right_start) = (thread::warp() as u32 * warp_len, span.right.wrapping_sub(span.left_len as usize));
        let (left, right) = (*left, *right);
        // SAFETY: each position below the span's length maps to one of its indices, and no other is read.
        unsafe {
            // Most warps take from one side only, and need no test for each item.
            let (on_left, on_right) = (share.shifted(span.left), share.shifted(right_start));
            if from + warp_len <= span.left_len {
                self.stage(share, |k| MaybeUninit::new(left.get(on_left.index(k))));
            } else if from >= span.left_len && self.ends_in_last_round(share, span.len) {
                self.stage(share, |k| self.unless_past(share, k, span.len, || right.get(on_right.index(k))));
            } else if from < span.len {
                self.stage(share, |k| {
                    MaybeUninit::new(match share.position(k).min(span.len - 1) {
                        position if position < span.left_len => left.get(span.left.wrapping_add(position as usize)),
                        position => right.get(right_start.wrapping_add(position as usize)),
                    })
                });
            }
        }
    }

    /// Whether this warp's positions lie below `end`, but for some of its last round.
    #[inline]
    fn ends_in_last_round(self, share: Share, end: u32) -> bool {
        share.round_start(self.items - 1) <= end
    }

    /// `item()`, unless slot `k` is in the last round and lies at `end` or past it.
    #[inline]
    fn unless_past(self, share: Share, k: usize, end: u32, item: impl FnOnce() -> T) -> MaybeUninit<T> {
        Choice::lazy(k + 1 < self.items || share.position(k) < end, item).value()
    }

    /// Reads parts of one range, one behind the other. Part `k` starts at index `firsts[k]`, and ends at position
    /// `ends[k]`. The caller adds a barrier.
    ///
    /// # Safety
    /// The whole block calls it. The parts' indices are live, and the ends rise to at most the capacity.
    #[inline]
    pub unsafe fn fill_parts(self, input: &impl Read<Item = T>, firsts: [usize; WAYS], ends: [u32; WAYS]) {
        let (share, warp_len) = (Share::full(Shape { width: 1, rounds: self.items }, 0), (LANES * self.items) as u32);
        let (from, len, input) = (thread::warp() as u32 * warp_len, ends[WAYS - 1], *input);
        // What turns a position into an index, and where its part ends.
        let part = |position: u32| {
            (1..WAYS).fold((firsts[0], ends[0]), |earlier, way| {
                let later = (firsts[way].wrapping_sub(ends[way - 1] as usize), ends[way]);
                select_unpredictable(position >= ends[way - 1], later, earlier)
            })
        };
        // SAFETY: each position below the length maps to an index of its part, and no other is read.
        unsafe {
            let (shift, end) = part(from);
            if from + warp_len <= end || (end == len && self.ends_in_last_round(share, len)) {
                self.stage(share, |k| self.unless_past(share, k, len, || input.get(share.shifted(shift).index(k))));
            } else if from < len {
                self.stage(share, |k| {
                    let position = share.position(k).min(len - 1);
                    MaybeUninit::new(input.get(part(position).0.wrapping_add(position as usize)))
                });
            }
        }
    }

    /// Puts `item(k)` at the position of each slot `k`. All are read before any is written.
    #[inline]
    unsafe fn stage(self, share: Share, item: impl Fn(usize) -> MaybeUninit<T>) {
        let mut items = Items::new();
        // SAFETY: the whole warp is here, and the slots are its own. The barrier keeps the optimiser from merging the
        // callers' branches, for which it would hold an address for each item.
        unsafe {
            for k in share.slots() {
                items.set(k, item(k));
            }
            for k in share.slots() {
                self.slots.write(share.index(k), items.get(k));
            }
            intrinsics::warp_barrier();
        }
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
        let steps = self.items as u32;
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

    /// This thread's items of the merge of `start..middle` and `middle..end`, and the left positions it went through.
    ///
    /// `LONG_RUNS` adds a faster walk for warps far from the ends; the whole warp must then call it.
    /// Slots for positions past `end` hold no item. Up to there, each holds an item whatever `less` answers.
    ///
    /// # Safety
    /// As for [`path`](Self::path); `start` is at most this thread's first position, or equals `end`.
    #[inline]
    pub unsafe fn merge<const LONG_RUNS: bool>(
        self,
        start: u32,
        middle: u32,
        end: u32,
        less: impl Fn(T, T) -> bool,
    ) -> (Items<MaybeUninit<T>>, core::ops::Range<u32>) {
        // SAFETY: the caller's promise.
        unsafe { self.merge_from::<LONG_RUNS>(self.first(), start, middle, end, less) }
    }

    /// As [`merge`](Self::merge), for the positions from `first` on.
    ///
    /// # Safety
    /// As for [`path`](Self::path); `start` is at most `first`, or equals `end`.
    #[inline]
    pub unsafe fn merge_from<const LONG_RUNS: bool>(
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
                for k in 0..self.items {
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
        for k in 0..self.items {
            // SAFETY: the slots are this thread's.
            unsafe { self.slots.write(self.first() as usize + k, items.get(k)) }
        }
    }

    /// Writes the first `count` positions to `output` from index `start`, each warp the ones that it put back.
    ///
    /// # Safety
    /// The whole block calls it, after [`put_back`](Self::put_back). Those indices are live and the block's alone.
    #[inline]
    pub unsafe fn drain(self, output: &impl Write<Item = T>, start: usize, count: u32) {
        let share = Share::full(Shape { width: 1, rounds: self.items }, start);
        // SAFETY: a warp's share is the positions of its own lanes, so a warp barrier is enough.
        unsafe {
            let write = |k| output.put(share.index(k), self.slots.get(share.position(k) as usize));
            intrinsics::warp_barrier();
            let last = self.items - 1;
            if self.ends_in_last_round(share, count) {
                (0..last).for_each(write);
                return if share.position(last) < count {
                    write(last)
                };
            }
            for k in 0..intrinsics::opaque(self.items as u32) as usize {
                if share.position(k) < count {
                    write(k);
                }
            }
        }
    }
}
