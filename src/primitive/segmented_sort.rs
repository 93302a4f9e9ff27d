//! The job that sorts each segment. Its offsets and data are as `segmented.rs` describes.

use super::*;
use scramjet_kernels::range::Offsets;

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
