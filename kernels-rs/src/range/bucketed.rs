//! Items that lie in tiles, read bucket after bucket.

use super::{Memory, Raw, Read};
use crate::thread::search::advanced;
use crate::thread::{Footprint, Items, Share, intrinsics};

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

    /// The segment of item `i`, given the directory's entry for it; or an earlier one, if it lies more than two past that.
    ///
    /// # Safety
    /// `i` is live.
    #[inline]
    unsafe fn guess(&self, entry: u32, i: u32) -> u32 {
        // SAFETY: the last segment ends after all live indices.
        unsafe { entry + u32::from(self.ends_by(entry, i)) + u32::from(self.ends_by(self.last.min(entry + 1), i)) }
    }

    /// # Safety
    /// `i` is live.
    #[inline]
    unsafe fn search(&self, i: u32) -> Segment {
        // SAFETY: there is an entry on either side of the item, and the search stays between those.
        unsafe {
            let [low, high] = [0, 1].map(|side| self.directory.get(i as usize / Self::STEP + side));
            self.segments.get(advanced(low, high - low, |other| self.ends_by(other, i)) as usize)
        }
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
        unsafe { self.stored.get((i as u32).wrapping_add(self.search(i as u32).shift) as usize) }
    }

    /// All slots take each step together, so that their loads overlap.
    #[inline]
    unsafe fn fetch(&self, share: Share) -> Items<R::Item> {
        let (mut numbers, mut shifts, mut items, mut missed) = (Items::new(), Items::new(), Items::new(), 0u32);
        let index = |k| if share.has(k) { share.index(k) as u32 } else { 0 };
        // SAFETY: index 0 is live, and so are those of the slots that have an item.
        unsafe {
            share.slots().for_each(|k| numbers.set(k, self.directory.get(index(k) as usize / Self::STEP)));
            share.slots().for_each(|k| numbers.set(k, self.guess(numbers.get(k), index(k))));
            for k in share.slots() {
                let segment = self.segments.get(numbers.get(k) as usize);
                shifts.set(k, segment.shift);
                missed |= u32::from(segment.end <= index(k)) << k;
            }
            if intrinsics::opaque(missed) != 0 {
                for k in share.slots() {
                    if missed & (1 << k) != 0 {
                        shifts.set(k, self.search(index(k)).shift);
                    }
                }
            }
            share.slots().for_each(|k| items.set(k, self.stored.get(index(k).wrapping_add(shifts.get(k)) as usize)));
        }
        items
    }

    #[inline]
    unsafe fn item(&self, fetched: &Items<R::Item>, _: Share, k: usize) -> R::Item {
        // SAFETY: `fetch` filled this slot.
        unsafe { fetched.get(k) }
    }
}
