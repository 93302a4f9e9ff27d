//! Offsets that divide a range into segments, and the search for the segment of an item.

use super::{Address, Counting, Map, Raw, Read};
use crate::integer::{Integer, Steps};
use crate::thread::path::bisect;
use crate::thread::{Footprint, Share};

/// Segments that together hold the positions `0..len`.
///
/// A lazy range of offsets may change its answers. Even then no method gives a position or a segment out of bounds.
#[derive(Clone, Copy)]
pub struct Offsets<O> {
    /// One offset more than there are segments.
    pub inner: O,
    /// The number of segments: not 0.
    pub segments: usize,
    /// The first offset, which is position 0.
    pub first: usize,
    /// The number of items in all segments.
    pub len: usize,
}

impl<O: Read<Item: Integer>> Offsets<O> {
    /// The position at which a segment starts, and the one before it ends.
    ///
    /// # Safety
    /// The offsets are live, and `segment` is at most their number of segments.
    #[inline]
    pub unsafe fn start(&self, segment: usize) -> usize {
        // SAFETY: the caller's promise.
        Steps::as_index(unsafe { self.inner.get(segment) }).wrapping_sub(self.first).min(self.len)
    }

    /// The first segment in `low..high` that ends after `position`, or `high`.
    ///
    /// # Safety
    /// The offsets are live, and `high` is a segment.
    #[inline]
    pub unsafe fn find(&self, position: usize, low: usize, high: usize) -> usize {
        // SAFETY: the search stays below `high`.
        bisect(low, high, |segment| unsafe { self.start(segment + 1) } <= position)
    }

    /// As [`find`](Self::find) among all segments, but in two steps if they are about equally long.
    ///
    /// # Safety
    /// The offsets are live.
    #[inline]
    pub unsafe fn find_if_even(&self, position: usize) -> usize {
        // SAFETY: the caller's promise.
        unsafe { self.find_if_even_among(position, (0, self.segments - 1), (0, self.len)) }
    }

    /// The same among the segments from `first` to `last`, which hold about the positions `start..end`.
    ///
    /// # Safety
    /// The offsets are live, `last` is a segment and not before `first`, and the position is not before `start`.
    #[inline]
    pub unsafe fn find_if_even_among(
        &self,
        position: usize,
        (first, last): (usize, usize),
        (start, end): (usize, usize),
    ) -> usize {
        let ahead = ((position - start) as f32 / (end - start) as f32 * (last - first + 1) as f32) as usize;
        let guess = first + ahead.min(last - first);
        let (low, high) = (guess.saturating_sub(2).max(first), last.min(guess + 2));
        // SAFETY: both are segments.
        unsafe {
            let is_near = (self.start(low) <= position) & ((high == last) | (self.start(high + 1) > position));
            let (low, high) = if is_near { (low, high) } else { (first, last) };
            self.find(position, low, high)
        }
    }

    /// The segment of each position `k * stride`, up to the first such position that is not below the length; and how
    /// many those are.
    ///
    /// # Safety
    /// The range is only read while the offsets are live.
    pub unsafe fn sampled(self, stride: usize) -> (impl Read<Item = usize>, usize) {
        // SAFETY: the caller's promise.
        let segment_at = move |k: usize| unsafe { self.find(k.saturating_mul(stride), 0, self.segments - 1) };
        (Map(Counting(0), segment_at), self.len.div_ceil(stride) + 1)
    }
}

/// Offsets, and the segments of evenly spaced positions. A search then takes a step or two, however many there are.
///
/// As a range, item `i` says whether position `i` is the first of its segment, and whether it is the last.
#[derive(Clone, Copy)]
pub struct Directory<O> {
    /// The offsets.
    pub offsets: Offsets<O>,
    /// The segment of each position `k << shift`, up to the first such position that is not below the length.
    pub entries: Address<usize>,
    /// The logarithm of the spacing.
    pub shift: u32,
}

impl<O: Read<Item: Integer>> Directory<O> {
    /// The segment that holds `position`.
    ///
    /// # Safety
    /// The offsets and the entries are live, and `position` is below the length.
    #[inline]
    pub unsafe fn segment(&self, position: usize) -> usize {
        let entry = position >> self.shift;
        // SAFETY: there is an entry on either side of the position, and each is a segment.
        unsafe { self.offsets.find(position, self.entries.at(entry).read(), self.entries.at(entry + 1).read()) }
    }

    /// Where the segment that holds `position` starts, and where it ends, which is after `position`.
    ///
    /// # Safety
    /// As for [`segment`](Self::segment).
    #[inline]
    unsafe fn around(&self, position: usize) -> (usize, usize) {
        // SAFETY: the caller's promise.
        unsafe {
            let segment = self.segment(position);
            (self.offsets.start(segment), self.offsets.start(segment + 1).max(position + 1))
        }
    }
}

// SAFETY: it has no columns, and its flags are smaller than the footprint.
unsafe impl<O: Raw> Raw for Directory<O> {
    type Item = (bool, bool);
    // The flags take as many registers as a column would.
    const FOOTPRINT: Footprint = Footprint::column::<u32>().scattered();
}

impl<O: Read<Item: Integer>> Read for Directory<O> {
    /// A bit for each slot that is a first item, and one for each that is a last.
    type Fetched = (u32, u32);

    #[inline]
    unsafe fn get(&self, i: usize) -> (bool, bool) {
        // SAFETY: `i` is live.
        let (start, end) = unsafe { self.around(i) };
        (start == i, end == i + 1)
    }

    /// It searches once for each segment that the thread meets, not for each item.
    #[inline]
    unsafe fn fetch(&self, share: Share) -> (u32, u32) {
        let (width, mut firsts, mut lasts, mut start, mut end) = (share.shape.width, 0, 0, 0, 0);
        for round in 0..share.shape.rounds {
            let run = share.index(round * width);
            let bit = |position: usize| 1u32 << (round * width + (position - run));
            let (mut position, stop) = (run, self.offsets.len.min(run.saturating_add(width)));
            while position < stop {
                if position >= end {
                    // SAFETY: the position is below the length.
                    (start, end) = unsafe { self.around(position) };
                }
                firsts |= if start == position { bit(position) } else { 0 };
                lasts |= if end <= stop { bit(end - 1) } else { 0 };
                position = end;
            }
        }
        (firsts, lasts)
    }

    #[inline]
    unsafe fn item(&self, &(firsts, lasts): &(u32, u32), _: Share, k: usize) -> (bool, bool) {
        (firsts & (1 << k) != 0, lasts & (1 << k) != 0)
    }
}
