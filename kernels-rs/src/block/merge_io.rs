//! How the items of a merge get into shared memory, and out again.

use super::MergeTile;
use crate::range::{Read, Write};
use crate::thread::{self, Flagged, Items, LANES, Shape, Share, intrinsics};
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
    /// The items between two splits, each a count of left and of right items, but at most `most`.
    ///
    /// Unsorted input can put splits out of order. The span then still lies inside both ranges, and is still `most`
    /// long if the splits are that far apart in all.
    #[inline]
    pub fn between(from: (usize, usize), to: (usize, usize), most: usize) -> Self {
        let left_len = to.0.saturating_sub(from.0).min(most);
        let right_len = to.1.saturating_sub(from.1).min(most - left_len);
        Self { left: from.0, right: from.1, left_len: left_len as u32, len: (left_len + right_len) as u32 }
    }
}

impl<T: Copy> MergeTile<T> {
    /// Reads the left part of `span`, and behind it the right part. The caller adds a barrier.
    ///
    /// # Safety
    /// The whole block calls it. The span's indices are live, and it is no longer than the capacity.
    #[inline]
    pub unsafe fn fill(self, left: &impl Read<Item = T>, right: &impl Read<Item = T>, span: Span) {
        let (share, warp_len) = (Share::full(Shape { width: 1, rounds: self.items }, 0), (LANES * self.items) as u32);
        let (from, right_start) = (thread::warp() as u32 * warp_len, span.right.wrapping_sub(span.left_len as usize));
        let (left, right) = (*left, *right);
        // SAFETY: each position below the span's length maps to one of its indices, and no other is read. A warp's
        // positions are staged by that warp, or else by the block.
        unsafe {
            let item = |position: u32| match position.min(span.len - 1) {
                position if position < span.left_len => left.get(span.left.wrapping_add(position as usize)),
                position => right.get(right_start.wrapping_add(position as usize)),
            };
            // A warp that takes from one side only needs no test for each item. The block shares out the work of the
            // warp where the sides meet, which would keep the others waiting, and that of one that ends early.
            let (meeting, last) = (span.left_len / warp_len * warp_len, span.len / warp_len * warp_len);
            let shared_out = self.share_out(meeting, span.len, item);
            if from < meeting {
                self.stage(share, |k| MaybeUninit::new(left.get(share.shifted(span.left).index(k))));
            } else if from > meeting && self.ends_in_last_round(from, span.len) {
                let on_right = share.shifted(right_start);
                self.stage(share, |k| self.unless_past(share, k, span.len, || right.get(on_right.index(k))));
            }
            self.gather_in(meeting, span.len, &shared_out);
            if last > meeting && !self.ends_in_last_round(last, span.len) {
                self.gather_in(last, span.len, &self.share_out(last, span.len, item));
            }
        }
    }

    /// This thread's part of the positions of the warp that starts at `from`, if the whole block takes those.
    #[inline]
    fn spread(self, from: u32) -> impl Iterator<Item = (usize, u32)> {
        (0..(LANES * self.items).div_ceil(self.threads))
            .map(move |k| (k, from + (k * self.threads + thread::index()) as u32))
    }

    /// `item` at each position of [`spread`](Self::spread), unless the warp starts at `end` or later.
    #[inline]
    fn share_out(self, from: u32, end: u32, item: impl Fn(u32) -> T) -> Items<MaybeUninit<T>> {
        let mut items = Items::new();
        if from < end {
            // SAFETY: a thread has no more of these than it has items.
            self.spread(from).for_each(|(k, position)| unsafe { items.set(k, MaybeUninit::new(item(position))) });
        }
        items
    }

    /// Puts the items of [`share_out`](Self::share_out) at their positions.
    ///
    /// # Safety
    /// `items` came from `share_out` with the same bounds, and no other thread uses those positions meanwhile.
    #[inline]
    unsafe fn gather_in(self, from: u32, end: u32, items: &Items<MaybeUninit<T>>) {
        for (k, position) in self.spread(from) {
            if position < end.min(from + (LANES * self.items) as u32) {
                // SAFETY: the caller's promise.
                unsafe { self.slots.write(position as usize, items.get(k)) }
            }
        }
    }

    /// Whether the positions of the warp that starts at `from` lie below `end`, but for some of its last round.
    #[inline]
    fn ends_in_last_round(self, from: u32, end: u32) -> bool {
        from + (LANES * (self.items - 1)) as u32 <= end
    }

    /// `item()`, unless slot `k` is in the last round and lies at `end` or past it.
    #[inline]
    fn unless_past(self, share: Share, k: usize, end: u32, item: impl FnOnce() -> T) -> MaybeUninit<T> {
        Flagged::lazy(k + 1 < self.items || share.position(k) < end, item).value()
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
            if from + warp_len <= end || (end == len && self.ends_in_last_round(from, len)) {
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
    ///
    /// # Safety
    /// The whole warp calls it, with its share of the tile, whose slots no other warp uses meanwhile.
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
            if self.ends_in_last_round(share.round_start(0), count) {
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
