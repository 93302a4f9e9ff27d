//! The jobs that work on each segment of a range.
//!
//! Their offsets are live. Their ranges start at the first offset, and are live for the length of the offsets, unless
//! they have a slot for each segment. The time is bounded by the number of items and segments, whatever their lengths.

use super::*;
pub use scramjet_kernels::kernel::segmented_transform::SegmentPosition;
use scramjet_kernels::range::{Chunks, Offsets};

/// Evaluates each item once, and writes `f(position, item)` to the same index of `output`, which may be the same
/// memory.
#[derive(Clone, Copy)]
pub struct SegmentedTransform<O, R, W, F> {
    pub offsets: Offsets<O>,
    pub input: R,
    pub output: W,
    pub f: F,
}

impl<O: Plain, R: Plain, W: Plain, F: Plain> Job for SegmentedTransform<O, R, W, F> {
    type Output = ();
}

/// Folds `init` and the items of each segment, in order, into the segment's slot of `output`.
///
/// If the offsets change their answers, a slot may be skipped or written twice.
#[derive(Clone, Copy)]
pub struct SegmentedReduce<O, R: Read, W, F> {
    pub offsets: Offsets<O>,
    /// The length of the longest segment, when the offsets were checked.
    pub longest: usize,
    pub input: R,
    pub output: W,
    pub init: R::Item,
    pub op: F,
}

impl<O: Plain, R: Read, W: Plain, F: Plain> Job for SegmentedReduce<O, R, W, F> {
    type Output = ();
}

/// A [`SegmentedReduce`] of `len` items in segments of `size`, of which the last may be shorter. Neither number is 0.
#[derive(Clone, Copy)]
pub struct ChunkReduce<R: Read, W, F> {
    pub len: usize,
    pub size: usize,
    pub input: R,
    pub output: W,
    pub init: R::Item,
    pub op: F,
}

impl<R: Read, W, F> ChunkReduce<R, W, F> {
    /// The same work, as the job for segments of any lengths.
    pub fn with_offsets(self) -> SegmentedReduce<Chunks, R, W, F> {
        let Self { len, size, input, output, init, op } = self;
        let offsets = Offsets { inner: Chunks(size), segments: len.div_ceil(size), first: 0, len };
        SegmentedReduce { offsets, longest: size, input, output, init, op }
    }
}

impl<R: Read, W: Plain, F: Plain> Job for ChunkReduce<R, W, F> {
    type Output = ();
}

/// A [`Scan`](super::Scan) of each segment, with no payload. Whatever the offsets answer, every slot is written once.
#[derive(Clone, Copy)]
pub struct SegmentedScan<O, R: Read, W, F, const EXCLUSIVE: bool> {
    pub offsets: Offsets<O>,
    /// The length of the longest segment, when the offsets were checked.
    pub longest: usize,
    pub input: R,
    pub output: W,
    pub init: Option<R::Item>,
    pub op: F,
}

impl<O: Plain, R: Read, W: Plain, F: Plain, const EXCLUSIVE: bool> Job for SegmentedScan<O, R, W, F, EXCLUSIVE> {
    type Output = ();
}
