//! Items that lie in tiles, read bucket after bucket.

use super::{Memory, Raw, Read};
use crate::thread::search::{advance, advanced};
use crate::thread::{Footprint, Items, Share, min};

/// The items that one tile has of one bucket.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Segment {
    /// The index in a [`Bucketed`] that follows them.
    pub end: u32,
    /// What turns their indices there into those at which they are stored, by a wrapping addition.
    pub shift: u32,
}

/// The segments of the first bucket, then those of the second, and so on.
#[derive(Clone, Copy)]
pub struct Bucketed<R> {
    /// The number of items: not 0, and it fits 32 bits.
    pub len: usize,
    /// The tiles.
    pub stored: R,
    /// The segments, of which the last ends at `len`.
    pub segments: Memory<Segment>,
    /// The segment of every [`STEP`](Self::STEP)th item, and after those the segment of the last item.
    pub directory: Memory<u32>,
}

impl<R> Bucketed<R> {
    /// The items between two entries of the directory.
    pub const STEP: usize = 128;

    /// The segment of item `first`, or an earlier one; and how many more there are up to that of item `last`.
    ///
    /// # Safety
    /// The directory is live, and `first` is at most `last`.
    #[inline]
    unsafe fn candidates(&self, first: usize, last: usize) -> (u32, u32) {
        let entry = |i| min(i, self.len - 1) / Self::STEP;
        // SAFETY: an entry follows that of the last item.
        let (low, high) = unsafe { (self.directory.get(entry(first)), self.directory.get(entry(last) + 1)) };
        (low, high - low)
    }
}

impl<R: Read> Bucketed<R> {
    /// # Safety
    /// The segment has item `i`.
    #[inline]
    unsafe fn item_in(&self, segment: u32, i: u32) -> R::Item {
        // SAFETY: the caller's promise.
        unsafe { self.stored.get(i.wrapping_add(self.segments.get(segment as usize).shift) as usize) }
    }

    /// # Safety
    /// There is such a segment.
    #[inline]
    unsafe fn ends_by(&self, segment: u32, i: u32) -> bool {
        // SAFETY: the caller's promise.
        unsafe { (*self.segments.0.at(segment as usize)).end <= i }
    }
}

// SAFETY: the items are those of the stored range, and no columns are visited.
unsafe impl<R: Raw> Raw for Bucketed<R> {
    type Item = R::Item;
    const FOOTPRINT: Footprint = R::FOOTPRINT.scattered().and(Footprint::computed::<u32>());
}

impl<R: Read> Read for Bucketed<R> {
    type Fetched = Items<R::Item>;

    #[inline]
    unsafe fn get(&self, i: usize) -> R::Item {
        // SAFETY: a live index lies in one of the candidates.
        unsafe {
            let (first, more) = self.candidates(i, i);
            self.item_in(advanced(first, more, |segment| self.ends_by(segment, i as u32)), i as u32)
        }
    }

    #[inline]
    unsafe fn fetch(&self, share: Share) -> Items<R::Item> {
        let (mut segments, mut items, count) = (Items::new(), Items::new(), share.shape.items());
        // SAFETY: the searches stay among the candidates, where those for live indices find their segments.
        unsafe {
            let (first, more) = self.candidates(share.index(0), share.index(count - 1));
            share.slots().for_each(|k| segments.set(k, first));
            advance(&mut segments, count, more, |k, segment| self.ends_by(segment, share.index(k) as u32));
            for k in share.slots() {
                if share.has(k) {
                    items.set(k, self.item_in(segments.get(k), share.index(k) as u32));
                }
            }
        }
        items
    }

    #[inline]
    unsafe fn item(&self, fetched: &Items<R::Item>, _: Share, k: usize) -> R::Item {
        // SAFETY: `fetch` filled this slot.
        unsafe { fetched.get(k) }
    }
}
