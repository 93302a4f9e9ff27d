//! A stable sort of each segment: the segments of each tile are sorted, and then the parts of those that cross tiles.
//!
//! If all segments are short, tiles start where segments do, and the first kernel is enough. Otherwise a segment in
//! `n` tiles takes part in the last `log2(n)` passes of [`segmented_merge`](super::segmented_merge).

use super::progress::SortStage;
use super::tuning::resident;
use super::window::Window;
use super::{Parameters, Tuning};
use crate::Relation;
use crate::block::{SegmentedSorter, Span};
use crate::entry::Kernel;
use crate::fault::KernelFault;
use crate::integer::Integer;
use crate::range::{Address, Offsets, Read, Write};
use crate::thread::{self, intrinsics};
use core::num::NonZero;
use core::ops::Range;

/// The default tuning. Its roomy one is for input that leaves much of a GPU idle, where only the time of one block
/// counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct DefaultTuning;

impl Tuning for DefaultTuning {
    type Roomy = ForShortInputs;
    const PARAMETERS: Parameters = ForLongInputs::PARAMETERS;
}

tuning!(pub ForLongInputs { threads: 256, bytes_per_thread: 84, resident_blocks: 5 });
tuning!(pub ForShortInputs { threads: 512, bytes_per_thread: 88, resident_blocks: 2, spreads_short_inputs: true });

pub(super) const fn sorter<I: Copy, T: Tuning>() -> SegmentedSorter<I> {
    SegmentedSorter::new(T::THREADS, T::BYTES_PER_THREAD)
}

/// The most items of type `I` in a tile.
pub const fn tile_len<I: Copy, T: Tuning>() -> usize {
    sorter::<I, T>().sorter.tile.capacity()
}

/// How the positions are divided into tiles.
#[derive(Clone, Copy)]
pub struct SegmentTiling<O> {
    /// They never change their answers, never fall, and hold at least one item.
    pub offsets: Offsets<O>,
    /// The length of the longest segment.
    pub longest: usize,
    /// The distance between boundaries.
    pub stride: usize,
    /// Whether each boundary moves back to the start of its segment. The stride then leaves tiles room for that.
    pub snaps: bool,
    /// The segment of each position `k * stride`, up to the first such position that is not below the length.
    pub segments: Address<usize>,
}

/// What one tile has of a segment that crosses tiles.
pub(super) struct Part {
    pub positions: Range<usize>,
    pub segment: Range<usize>,
    /// The passes that it takes to merge the segment: at least one.
    pub passes: u32,
}

impl<O: Read<Item: Integer>> SegmentTiling<O> {
    /// The number of tiles.
    #[inline]
    pub fn tiles(&self) -> usize {
        self.offsets.len.div_ceil(self.stride)
    }

    /// Where a tile starts.
    ///
    /// # Safety
    /// The fields are live, and `tile` is at most the number of tiles.
    #[inline]
    unsafe fn boundary(&self, tile: usize) -> usize {
        let position = self.offsets.len.min(tile * self.stride);
        if self.snaps && position < self.offsets.len {
            // SAFETY: the caller's promise.
            unsafe { self.offsets.start(self.segments.at(tile).read()) }
        } else {
            position
        }
    }

    /// A tile's part of the segment that comes in from the tile before or, if `outgoing`, that starts in it and goes
    /// on.
    ///
    /// # Safety
    /// The fields are live, the boundaries do not snap, and `tile` is a tile.
    #[inline]
    pub(super) unsafe fn part(&self, tile: usize, outgoing: bool) -> Option<Part> {
        let (from, boundary) = (tile * self.stride, tile + usize::from(outgoing));
        // SAFETY: there is an entry on either side of a tile.
        let (start, end) = unsafe {
            let segment = self.segments.at(boundary).read();
            (self.offsets.start(segment), self.offsets.start(segment + 1))
        };
        let crosses = start < boundary * self.stride && boundary * self.stride < end && (!outgoing || start >= from);
        crosses.then(|| Part {
            positions: start.max(from)..end.min(from + self.stride),
            segment: start..end,
            passes: ((end - 1) / self.stride - start / self.stride).ilog2() + 1,
        })
    }
}

/// Sorts the segments of each tile in place, with a block for each.
#[derive(Clone, Copy)]
pub struct SortSegments<O, D: Write, F, T> {
    /// The tiles.
    pub tiling: SegmentTiling<O>,
    /// The items.
    pub data: D,
    /// As long as the data, unless the boundaries snap. It gets the parts that take an odd number of passes.
    pub scratch: D::Mirror,
    /// The order.
    pub less: F,
    /// The first step. If the boundaries snap, its progress is not used.
    pub stage: SortStage,
    /// The tuning.
    pub tuning: T,
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<O: Read<Item: Integer>, D: Read + Write, F: Relation<D::Item>, T: Tuning> Kernel
    for SortSegments<O, D, F, T>
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(size_of::<D::Item>());
    const SHARED_BYTES: usize = sorter::<D::Item, T>().layout.bytes;

    #[inline]
    unsafe fn run(&self) {
        let (tiling, number, sorter) = (&self.tiling, intrinsics::block() as usize, const { sorter::<D::Item, T>() });
        let tile = sorter.sorter.tile;
        // SAFETY: the tile's segments lie between its two entries, and it is only written if it has all its items.
        unsafe {
            let (start, end) = (tiling.boundary(number), tiling.boundary(number + 1));
            let (low, high) = (tiling.segments.at(number).read(), tiling.segments.at(number + 1).read());
            let window = Window { offsets: tiling.offsets, start, end, low, high };
            if !sort_window::<_, _, T>(window, tiling.longest, &self.data, self.less) {
                return if tiling.snaps {
                    intrinsics::store_u32(self.stage.fault.at(0), KernelFault::LawlessOrder as u32)
                } else {
                    self.stage.fail(KernelFault::LawlessOrder, false)
                };
            }
            // Found afresh, the addresses of the tile's entries take no registers during the sort.
            let number = intrinsics::opaque(intrinsics::block()) as usize;
            for side in 0..if tiling.snaps { 0 } else { 2 } {
                if let Some(part) = tiling.part(number, side == 1).filter(|part| part.passes % 2 == 1) {
                    for i in (part.positions.start + thread::index()..part.positions.end).step_by(T::THREADS) {
                        self.scratch.put(i, tile.slots.get(i - start));
                    }
                }
            }
        }
    }
}

/// Sorts each segment's part of a window, and leaves a copy in the tile. It writes nothing and gives `false` if that
/// would lose an item.
///
/// # Safety
/// The whole block calls it, once. The window is this block's, and fits a tile. No segment is longer than `longest`.
#[inline]
unsafe fn sort_window<O: Read<Item: Integer>, D: Read + Write, T: Tuning>(
    window @ Window { start, end, .. }: Window<O>,
    longest: usize,
    data: &D,
    less: impl Relation<D::Item>,
) -> bool {
    let (count, whole) = ((end - start) as u32, const { sorter::<D::Item, T>() });
    let (tile, sorter) = (whole.sorter.tile, whole.for_count(count, T::PARAMETERS.spreads_short_inputs));
    // SAFETY: the caller's promise, and a thread's positions are asked about in order.
    unsafe {
        tile.fill(data, data, Span { left: start, right: 0, left_len: count, len: count });
        let mut around = window.walker();
        let heads = sorter.mark(count, |position| {
            let (first, after) = around(start + position as usize);
            ((first.max(start) - start) as u32, (after.min(end) - start) as u32)
        });
        intrinsics::barrier();
        if intrinsics::barrier_any(sorter.sort(count, (heads, longest.min(count as usize) as u32), less)) {
            return false;
        }
        tile.drain(data, start, count);
        true
    }
}

/// Sorts segments that fit a tile. Each block finds its own, so no other launch is needed.
#[derive(Clone, Copy)]
pub struct SortWindows<O, D, F, T> {
    /// They never change their answers, and never fall.
    pub offsets: Offsets<O>,
    /// The length of the longest segment.
    pub longest: usize,
    /// The grid has a block for so many items, or else for each segment. A tile has room for those and the longest one.
    pub stride: Option<NonZero<usize>>,
    /// The items.
    pub data: D,
    /// The order.
    pub less: F,
    /// The call's fault slot.
    pub fault: Address<u32>,
    /// The tuning.
    pub tuning: T,
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<O: Read<Item: Integer>, D: Read + Write, F: Relation<D::Item>, T: Tuning> Kernel
    for SortWindows<O, D, F, T>
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(size_of::<D::Item>());
    const SHARED_BYTES: usize = sorter::<D::Item, T>().layout.bytes;

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: the windows of the blocks are apart, and each fits a tile.
        unsafe {
            let window = match self.stride {
                Some(stride) => Window::of_block(self.offsets, stride.get()),
                None => Window::of_segment(self.offsets, intrinsics::block() as usize),
            };
            if window.start < window.end && !sort_window::<_, _, T>(window, self.longest, &self.data, self.less) {
                intrinsics::store_u32(self.fault.at(0), KernelFault::LawlessOrder as u32);
            }
        }
    }
}
