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
/// The blocks of a multiprocessor check up to so many offsets between them. More get a launch of their own.
const MOST_PER_MULTIPROCESSOR: usize = 8192;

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

/// Offsets that have not been checked.
#[derive(Clone, Copy)]
pub struct Unchecked<O, X> {
    /// One more than there are segments. They never change their answers.
    pub offsets: O,
    /// The number of segments: not 0.
    pub segments: usize,
    /// The largest offset that is allowed, which is not [`FLAWED`].
    pub room: usize,
    /// Whether something else is wrong with each segment. Nor do these change.
    pub flaws: X,
}

impl<O: Read<Item: Integer>, X: Read<Item = bool>> Unchecked<O, X> {
    /// The [`length`] of a segment.
    ///
    /// # Safety
    /// The offsets and the flaws are live, and have that segment.
    #[inline]
    pub unsafe fn length(&self, segment: usize) -> usize {
        // SAFETY: the caller's promise.
        let (start, end, is_flawed) =
            unsafe { (self.offsets.get(segment), self.offsets.get(segment + 1), self.flaws.get(segment)) };
        if is_flawed { FLAWED } else { length(start, end, self.room) }
    }

    /// The greatest length, in the last lane. Each thread takes the segments from `first` on, `stride` apart.
    ///
    /// # Safety
    /// The whole warp calls it. The offsets and the flaws are live.
    #[inline]
    unsafe fn longest_in_warp(&self, first: usize, stride: usize) -> usize {
        let (mut longest, mut next) = (0, first);
        // SAFETY: only segments are asked about, and the whole warp reaches the scan.
        unsafe {
            while next < self.segments {
                longest = (0..BATCH)
                    .map(|k| self.length((self.segments - 1).min(next + k * stride)))
                    .fold(longest, usize::max);
                next += BATCH * stride;
            }
            warp::scan(LANES, MaybeUninit::new(longest), true, usize::max).assume_init()
        }
    }
}

/// Finds the greatest [`length`] of many segments.
#[derive(Clone, Copy)]
pub struct FindLongest<O, X> {
    /// The segments.
    pub unchecked: Unchecked<O, X>,
    /// A zeroed word, which gets the result.
    pub longest: Address<u64>,
}

impl<O: Read<Item: Integer>, X: Read<Item = bool>> FindLongest<O, X> {
    /// The size of the grid.
    pub fn blocks(&self, multiprocessors: usize) -> usize {
        self.unchecked.segments.div_ceil(BATCH * Self::THREADS).min(multiprocessors * Self::RESIDENT_BLOCKS)
    }
}

// SAFETY: it uses no shared memory.
unsafe impl<O: Read<Item: Integer>, X: Read<Item = bool>> Kernel for FindLongest<O, X> {
    const THREADS: usize = 256;
    const RESIDENT_BLOCKS: usize = 4;

    #[inline]
    unsafe fn run(&self) {
        let (first, stride) = (
            intrinsics::block() as usize * Self::THREADS + thread::index(),
            intrinsics::blocks() as usize * Self::THREADS,
        );
        // SAFETY: the whole warp is here, and the word is only used atomically.
        unsafe {
            let longest = self.unchecked.longest_in_warp(first, stride);
            if thread::lane() == LANES - 1 {
                intrinsics::max_u64(self.longest.at(0), longest as u64);
            }
        }
    }
}

/// If the offsets are sound, runs the kernel that `make` gives for them and their longest segment.
#[derive(Clone, Copy)]
pub struct Surveyed<O, X, M, W> {
    /// The segments.
    pub unchecked: Unchecked<O, X>,
    /// The greatest [`length`], unless each block is to find that for itself.
    pub longest: Option<Address<u64>>,
    /// It also gives the number of blocks that are to run the kernel. That is 0, or else fits the grid.
    pub make: M,
    /// Index 0 gets what was found.
    pub result: W,
}

impl<O: Read<Item: Integer>, X: Read<Item = bool>, K: Kernel, M: Fn(Offsets<O>, usize) -> (K, usize), W>
    Surveyed<O, X, M, W>
{
    const BY_WARP: Shared<usize> = Shared::alone(K::THREADS / LANES);

    /// Whether it costs less than a launch for each of so many blocks to check all offsets.
    pub fn are_few(&self, blocks: usize, multiprocessors: usize) -> bool {
        self.unchecked.segments.saturating_mul(blocks.div_ceil(multiprocessors)) <= MOST_PER_MULTIPROCESSOR
    }

    /// The greatest [`length`]. It ends with a barrier.
    ///
    /// # Safety
    /// The whole block calls it, and its shared memory is not in use.
    #[inline]
    unsafe fn find_longest(&self) -> usize {
        // SAFETY: the caller's promise.
        unsafe {
            let in_warp = self.unchecked.longest_in_warp(thread::index(), K::THREADS);
            let (_, longest) = fold_warps(in_warp, Self::BY_WARP, 0, usize::max);
            intrinsics::barrier();
            longest
        }
    }
}

// SAFETY: it has finished with shared memory when the kernel starts, and whole blocks leave.
unsafe impl<
    O: Read<Item: Integer>,
    X: Read<Item = bool>,
    K: Kernel,
    M: Fn(Offsets<O>, usize) -> (K, usize) + Plain,
    W: Write<Item = Survey>,
> Kernel for Surveyed<O, X, M, W>
{
    const THREADS: usize = K::THREADS;
    const RESIDENT_BLOCKS: usize = K::RESIDENT_BLOCKS;
    const SHARED_BYTES: usize = max(K::SHARED_BYTES, Self::BY_WARP.end());

    #[inline]
    unsafe fn run(&self) {
        let Unchecked { offsets: inner, segments, .. } = self.unchecked;
        // SAFETY: all blocks find the same, and one thread reports it. The kernel only gets sound offsets.
        unsafe {
            let (first, end) = (Steps::as_index(inner.get(0)), Steps::as_index(inner.get(segments)));
            let longest =
                if let Some(found) = self.longest { found.at(0).read() as usize } else { self.find_longest() };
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
