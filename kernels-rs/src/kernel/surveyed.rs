//! A segmented kernel that checks its own offsets, so that the host need not wait for a check before it.

use crate::Plain;
use crate::block::{Shared, fold_warps};
use crate::entry::Kernel;
use crate::integer::{Integer, Steps};
use crate::range::{Address, Offsets, Read, Write};
use crate::thread::{self, LANES, intrinsics, max};
use crate::warp;
use core::mem::MaybeUninit;

/// The offsets that a thread has in flight.
const BATCH: usize = 8;
/// A block checks up to so many offsets for each of its threads. More get a launch of their own.
const MOST_PER_THREAD: usize = 4 * BATCH;

/// The length of a segment whose offsets fall, are negative or are too large.
pub const FLAWED: usize = usize::MAX;

/// What some offsets are like.
#[derive(Clone, Copy)]
pub struct Survey {
    /// The first one.
    pub first: usize,
    /// The last one.
    pub end: usize,
    /// The length of the longest segment, or [`FLAWED`].
    pub longest: usize,
    /// 1 if the kernel has run, and else 0.
    pub has_run: usize,
}

/// The length of the segment between two offsets into a range of `room` items.
#[inline]
pub fn length<I: Integer>(start: I, end: I, room: usize) -> usize {
    let (start, end) = (Steps::as_index(start), Steps::as_index(end));
    if (start > end) | (end > room) { FLAWED } else { end - start }
}

/// If the offsets are sound, runs the kernel that `make` gives for them and their longest segment.
#[derive(Clone, Copy)]
pub struct Surveyed<O, M, W> {
    /// One more than there are segments. They never change their answers.
    pub offsets: O,
    /// The number of segments: not 0.
    pub segments: usize,
    /// The largest offset that is allowed, which is not [`FLAWED`].
    pub room: usize,
    /// The greatest [`length`], unless the segments [are few](Self::are_few).
    pub longest: Address<usize>,
    /// It also gives the number of blocks that are to run the kernel. That is 0, or else fits the grid.
    pub make: M,
    /// Index 0 gets what was found.
    pub result: W,
}

impl<O: Read<Item: Integer>, K: Kernel, M: Fn(Offsets<O>, usize) -> (K, usize), W> Surveyed<O, M, W> {
    const BY_WARP: Shared<usize> = Shared::alone(K::THREADS / LANES);

    /// Whether each block checks all offsets for itself.
    #[inline]
    pub fn are_few(&self) -> bool {
        self.segments <= MOST_PER_THREAD * K::THREADS
    }

    /// The greatest [`length`]. It ends with a barrier.
    ///
    /// # Safety
    /// The whole block calls it, and its shared memory is not in use.
    #[inline]
    unsafe fn find_longest(&self) -> usize {
        let (mut longest, mut next, last) = (0, thread::index() as u32, self.segments as u32 - 1);
        // SAFETY: only offsets of segments are read, and the whole block reaches the fold.
        unsafe {
            while next <= last {
                for k in 0..BATCH {
                    let segment = last.min(next + (k * K::THREADS) as u32) as usize;
                    longest = length(self.offsets.get(segment), self.offsets.get(segment + 1), self.room).max(longest);
                }
                next += (BATCH * K::THREADS) as u32;
            }
            let in_warp = warp::scan(LANES, MaybeUninit::new(longest), true, usize::max).assume_init();
            let (_, longest) = fold_warps(in_warp, Self::BY_WARP, 0, usize::max);
            intrinsics::barrier();
            longest
        }
    }
}

// SAFETY: it has finished with shared memory when the kernel starts, and whole blocks leave.
unsafe impl<O: Read<Item: Integer>, K: Kernel, M: Fn(Offsets<O>, usize) -> (K, usize) + Plain, W: Write<Item = Survey>>
    Kernel for Surveyed<O, M, W>
{
    const THREADS: usize = K::THREADS;
    const RESIDENT_BLOCKS: usize = K::RESIDENT_BLOCKS;
    const SHARED_BYTES: usize = max(K::SHARED_BYTES, Self::BY_WARP.end());

    #[inline]
    unsafe fn run(&self) {
        let Self { offsets: inner, segments, .. } = *self;
        // SAFETY: all blocks find the same, and one thread reports it. The kernel only gets sound offsets.
        unsafe {
            let (first, end) = (Steps::as_index(inner.get(0)), Steps::as_index(inner.get(segments)));
            let longest = if self.are_few() { self.find_longest() } else { self.longest.at(0).read() };
            let report = |has_run: bool| {
                if intrinsics::block() == 0 && thread::index() == 0 {
                    self.result.put(0, Survey { first, end, longest, has_run: has_run.into() });
                }
            };
            if longest == FLAWED {
                return report(false);
            }
            let (kernel, blocks) = (self.make)(Offsets { inner, segments, first, len: end - first }, longest);
            report(blocks > 0);
            if (intrinsics::block() as usize) < blocks {
                kernel.run();
            }
        }
    }
}
