//! The stable sort of each segment of a tile.
//!
//! Items never leave their segment, so they carry no segment number. Of two runs only the segment that lies in both
//! has to be merged. Once runs are as long as any segment, none lies in three, and one more round finishes all.

use super::{Shared, SharedLayout, Sorter};
use crate::thread::{self, intrinsics};

/// A [`Sorter`] that knows the segment at each thread's first position.
#[derive(Clone, Copy)]
pub struct SegmentedSorter<T> {
    /// The items.
    pub sorter: Sorter<T>,
    bounds: Shared<(u32, u32)>,
    /// Both of these.
    pub layout: SharedLayout,
}

impl<T: Copy> SegmentedSorter<T> {
    /// About `bytes` for each of `threads` threads, at the start of shared memory.
    pub const fn new(threads: usize, bytes: usize) -> Self {
        let sorter = Sorter::new(threads, bytes);
        let mut layout = sorter.layout;
        Self { sorter, bounds: layout.array(threads), layout }
    }

    /// As [`Sorter::for_count`].
    #[inline]
    pub fn for_count(self, count: u32, spreads: bool) -> Self {
        Self { sorter: self.sorter.for_count(count, spreads), ..self }
    }

    /// Finds the segments of this thread's positions, and gives a bit for each later one that starts a segment.
    ///
    /// `around` is called with rising positions below `count`, and gives the positions of that one's segment.
    ///
    /// # Safety
    /// The whole block calls it, and adds a barrier. A segment holds its position, and ends at `count` or before.
    #[inline]
    pub unsafe fn mark(self, count: u32, mut around: impl FnMut(u32) -> (u32, u32)) -> u32 {
        let first = self.sorter.tile.first();
        let (mut position, mut heads) = (first, 0);
        while position < count.min(first + self.sorter.tile.used as u32) {
            let (start, end) = around(position);
            if position == first {
                // SAFETY: the slot is this thread's.
                unsafe { self.bounds.set(thread::index(), (start, end)) };
            } else {
                heads |= 1 << (position - first);
            }
            position = end;
        }
        heads
    }

    /// Sorts each segment of the first `count` positions. Returns whether this thread saw a sign of a lost item.
    ///
    /// # Safety
    /// The whole block calls it, with what [`mark`](Self::mark) gave, and those slots hold items. No segment has
    /// more than the `longest` of them. A barrier must follow.
    #[inline]
    pub unsafe fn sort(self, count: u32, (heads, longest): (u32, u32), less: impl Fn(T, T) -> bool) -> bool {
        let (tile, thread) = (self.sorter.tile, thread::index() as u32);
        let items = tile.used as u32;
        // SAFETY: all threads do the same number of rounds, and a thread with a position below `count` has its bounds.
        unsafe {
            self.sorter.sort_own(count.saturating_sub(tile.first()) as usize, heads, &less);
            let (mut lost, mut threads_in_run) = (false, 1);
            while threads_in_run * items < count {
                // Each pair of runs has the threads of both. In the last round each run has the boundary at its start.
                let (run, group) =
                    (threads_in_run * items, threads_in_run << u32::from(threads_in_run * items < longest));
                let leader = thread & !(group - 1);
                let second = leader + group - threads_in_run;
                let middle = second * items;
                let (start, end) = if middle < count { self.bounds.get(second as usize) } else { (middle, middle) };
                let end = if start < middle { end.min(middle + run) } else { middle };
                let start = start.max(middle.saturating_sub(run));
                // The work goes to the first threads of a group, and the other warps have none.
                intrinsics::barrier();
                lost |= self.sorter.merge_from::<false>(start + (thread - leader) * items, start, middle, end, &less);
                threads_in_run = if intrinsics::opaque(run) < longest { 2 * threads_in_run } else { count };
            }
            lost
        }
    }
}
