//! Many ranges, one after another.

use super::{Address, Directory, Memory, Raw, Read, Resolve, prefetch};
use crate::thread::{Footprint, Share};
use core::mem::MaybeUninit;
use core::ops::Range;

/// How many ranges ahead the CPU asks for the first and the last item.
const AHEAD: usize = 24;

/// The items of stored ranges. Each item finds its range by a search, so work is even however their lengths differ.
#[derive(Clone, Copy)]
pub struct Concatenated<O, R: Copy> {
    /// A segment for each range, as long as that range. The offsets are stored, and start at 0.
    pub directory: Directory<O>,
    /// The range of each segment that is not empty.
    pub ranges: Memory<MaybeUninit<R>>,
}

/// The numbers of a [`Concatenated`], which the device finds out.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Header {
    /// The number of items. It comes first, so that the header's address is also that of a length.
    pub len: usize,
    /// The number of ranges.
    pub segments: usize,
    /// That of the directory.
    pub shift: usize,
}

impl<O, R: Copy> Concatenated<O, R> {
    /// The same memory, with these numbers.
    #[inline]
    pub fn with(mut self, Header { len, segments, shift }: Header) -> Self {
        (self.directory.offsets.len, self.directory.offsets.segments) = (len, segments);
        self.directory.shift = shift as u32;
        self
    }
}

impl<O: Read<Item = usize>, R: Read> Resolve for (Address<Header>, Concatenated<O, R>) {
    type Range = Concatenated<O, R>;

    #[inline]
    unsafe fn resolve(&self) -> (Self::Range, usize) {
        // SAFETY: the caller's promise.
        let header = unsafe { self.0.at(0).read() };
        (self.1.with(header), header.len)
    }
}

// SAFETY: the items are those of the stored ranges, and no columns are visited.
unsafe impl<O: Raw, R: Raw> Raw for Concatenated<O, R> {
    type Item = R::Item;
    const FOOTPRINT: Footprint = R::FOOTPRINT.indirect();
    const IS_NESTED: bool = true;
}

impl<O: Read<Item = usize>, R: Read> Read for Concatenated<O, R> {
    type Fetched = ();

    #[inline]
    unsafe fn get(&self, i: usize) -> R::Item {
        // SAFETY: a live index lies in a segment, which therefore has a range with that many items.
        unsafe {
            let segment = self.directory.segment(i);
            self.ranges.get(segment).assume_init().get(i - self.directory.offsets.start(segment))
        }
    }

    #[inline]
    unsafe fn fetch(&self, _: Share) {}

    #[inline]
    unsafe fn item(&self, (): &(), share: Share, k: usize) -> R::Item {
        // SAFETY: the slot has an item, so its index is live.
        unsafe { self.get(share.index(k)) }
    }

    #[inline]
    unsafe fn fold<A>(&self, indices: Range<usize>, mut so_far: A, mut step: impl FnMut(A, R::Item) -> A) -> A {
        if indices.is_empty() {
            return so_far;
        }
        // SAFETY: as in `get`. While indices are left, so are segments.
        unsafe {
            let (mut i, mut segment) = (indices.start, self.directory.segment(indices.start));
            let mut start = self.directory.offsets.start(segment);
            while i < indices.end {
                let (offsets, ahead) = (&self.directory.offsets, segment + AHEAD);
                if ahead < offsets.segments && offsets.start(ahead) < offsets.start(ahead + 1) {
                    let range = self.ranges.get(ahead).assume_init();
                    range.columns(0, |column| prefetch(column.item));
                    range.columns(offsets.start(ahead + 1) - offsets.start(ahead) - 1, |column| prefetch(column.item));
                }
                let end = self.directory.offsets.start(segment + 1).min(indices.end);
                if i < end {
                    so_far = self.ranges.get(segment).assume_init().fold(i - start..end - start, so_far, &mut step);
                }
                (i, start, segment) = (end, end, segment + 1);
            }
        }
        so_far
    }
}
