//! Items that lie in tiles, read bucket after bucket.

use super::{Memory, Raw, Read};
use crate::thread::search::advanced;
use crate::thread::{Footprint, Items, Share};

/// The items that one tile has of one bucket.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Segment {
    /// The index in a [`Bucketed`] that follows them.
    pub end: u32,
    /// What turns their indices there into those at which they are stored, by a wrapping addition.
    pub shift: u32,
}

/// The segments of the first bucket, then those of the second, and so on. The number of items is not 0, and
/// fits 32 bits.
#[derive(Clone, Copy)]
pub struct Bucketed<R> {
    /// The tiles.
    pub stored: R,
    /// The segments, of which the last ends at the number of items.
    pub segments: Memory<Segment>,
    /// The number of the last segment.
    pub last: u32,
    /// The segment of every [`STEP`](Self::STEP)th item, and after those the last segment.
    pub directory: Memory<u32>,
}

impl<R> Bucketed<R> {
    /// The items between two entries of the directory.
    pub const STEP: usize = 32;

    /// # Safety
    /// There is such a segment.
    #[inline]
    unsafe fn ends_by(&self, segment: u32, i: u32) -> bool {
        // SAFETY: the caller's promise.
        unsafe { (*self.segments.0.at(segment as usize)).end <= i }
    }

    /// The segment of item `i`, unless it lies more than two past the one in the directory. It is not a later one.
    ///
    /// # Safety
    /// `i` is live.
    #[inline]
    unsafe fn guess(&self, i: u32) -> u32 {
        // SAFETY: the directory covers the live indices, and the last segment ends after all of them.
        unsafe {
            let first = self.directory.get(i as usize / Self::STEP);
            first + u32::from(self.ends_by(first, i)) + u32::from(self.ends_by(self.last.min(first + 1), i))
        }
    }

    /// Where item `i` is stored.
    ///
    /// # Safety
    /// `i` is live, and `segment` is the one with the number that [`guess`](Self::guess) gave.
    #[inline]
    unsafe fn place(&self, i: u32, mut segment: Segment) -> usize {
        if segment.end <= i {
            // SAFETY: there is an entry on either side of the item, and the search stays between those.
            segment = unsafe {
                let [low, high] = [0, 1].map(|side| self.directory.get(i as usize / Self::STEP + side));
                self.segments.get(advanced(low, high - low, |other| self.ends_by(other, i)) as usize)
            };
        }
        i.wrapping_add(segment.shift) as usize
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
        // SAFETY: `i` is live.
        unsafe { self.stored.get(self.place(i as u32, self.segments.get(self.guess(i as u32) as usize))) }
    }

    /// All slots take each step together, so that their loads overlap.
    #[inline]
    unsafe fn fetch(&self, share: Share) -> Items<R::Item> {
        let (mut segments, mut items) = (Items::new(), Items::new());
        let index = |k| if share.has(k) { share.index(k) as u32 } else { 0 };
        // SAFETY: index 0 is live, and so are those of the slots that have an item.
        unsafe {
            share.slots().for_each(|k| segments.set(k, self.segments.get(self.guess(index(k)) as usize)));
            for k in share.slots() {
                if share.has(k) {
                    items.set(k, self.stored.get(self.place(index(k), segments.get(k))));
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
