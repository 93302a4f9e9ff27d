//! The segments that a block works on, and the search for a position among them.

use super::spans::segment_at;
use crate::integer::Integer;
use crate::range::{Offsets, Read};
use crate::thread::intrinsics;

/// Some adjacent positions, and the segments that they lie in.
#[derive(Clone, Copy)]
pub(super) struct Window<O> {
    /// They never change their answers, and never fall.
    pub offsets: Offsets<O>,
    pub start: usize,
    pub end: usize,
    /// No position lies in an earlier segment.
    pub low: usize,
    /// No position lies in a later segment.
    pub high: usize,
}

impl<O: Read<Item: Integer>> Window<O> {
    /// This block's whole segments, if there is a block for each `stride` positions. Boundaries move back to the start
    /// of their segment, so a window may be empty, or longer by less than one segment.
    ///
    /// # Safety
    /// The whole warp calls it. The offsets are live, and the block has a stride.
    #[inline]
    pub unsafe fn of_block(offsets: Offsets<O>, stride: usize) -> Self {
        let (from, to) = (intrinsics::block() as usize * stride, (intrinsics::block() as usize + 1) * stride);
        // SAFETY: the caller's promise.
        unsafe {
            let (low, high) = (segment_at::<false>(&offsets, from), segment_at::<false>(&offsets, to));
            let end = if to < offsets.len { offsets.start(high) } else { offsets.len };
            Self { offsets, start: offsets.start(low), end, low, high }
        }
    }

    /// # Safety
    /// The offsets are live, and have this segment.
    #[inline]
    pub unsafe fn of_segment(offsets: Offsets<O>, segment: usize) -> Self {
        // SAFETY: the caller's promise.
        let (start, end) = unsafe { (offsets.start(segment), offsets.start(segment + 1)) };
        Self { offsets, start, end, low: segment, high: segment }
    }

    /// What gives the bounds of the segment at a position.
    ///
    /// # Safety
    /// It is asked about a position of the window, and after that only about the end that it gave last, if that is one.
    #[inline]
    pub unsafe fn walker(self) -> impl FnMut(usize) -> (usize, usize) {
        let (Self { offsets, start, end, mut low, high }, mut is_first) = (self, true);
        // SAFETY: a position of the window lies in one of its segments, and not in one that has ended.
        move |position| unsafe {
            if is_first {
                (low, is_first) = (offsets.find_if_even_among(position, (low, high), (start, end)), false);
            } else if offsets.start(low + 1) <= position {
                low = offsets.find(position, low, high);
            }
            low += 1;
            (offsets.start(low - 1), offsets.start(low))
        }
    }
}
