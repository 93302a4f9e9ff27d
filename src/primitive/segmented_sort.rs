//! The jobs that sort each segment. Their offsets and data are as `segmented.rs` describes.

use super::*;
use scramjet_kernels::range::{Chunks, Offsets};

/// A [`MergeSort`](super::MergeSort) of each segment.
///
/// The offsets never change their answers and never fall, and no segment has more than `longest` items.
#[derive(Clone, Copy)]
pub struct SegmentedSort<O, D, F, K> {
    pub offsets: Offsets<O>,
    pub longest: usize,
    pub data: D,
    pub less: F,
    /// If it has digits, `less` is its order, and the CPU sorts long segments by radix.
    pub key: K,
}

impl<O: Plain, D: Plain, F: Plain, K: Plain> Job for SegmentedSort<O, D, F, K> {
    type Output = ();
}

/// Writes each `size` items of `input`, and the rest, to the same indices of `output` in the order of a stable sort.
///
/// Neither `len` nor `size` is 0, and the ranges lie apart. On a device a chunk fits a roomy tile, and if `less` is
/// lawless some indices may stay unwritten.
#[derive(Clone, Copy)]
pub struct SortedChunks<R, W, F> {
    pub len: usize,
    pub size: usize,
    pub input: R,
    pub output: W,
    pub less: F,
}

impl<R, W, F> SortedChunks<R, W, F> {
    pub fn offsets(&self) -> Offsets<Chunks> {
        Offsets { inner: Chunks(self.size), segments: self.len.div_ceil(self.size), first: 0, len: self.len }
    }
}

impl<R: Plain, W: Plain, F: Plain> Job for SortedChunks<R, W, F> {
    type Output = ();
}
