//! The job that selects the few least items of each segment.

use super::*;
use crate::base::portions::allowance;
use scramjet_kernels::kernel::least::{LONGEST_PIECE, Pieces};
use scramjet_kernels::range::Offsets;

/// Writes the first `k` items of a stable sort of segment `s` by `key` to the slots from `s * k` on, or as many as it
/// has.
///
/// `k` is not 0, and is within the limit of the kernel. The offsets count from the start of `input`, and
/// no segment is longer than `longest`. An item may be evaluated several times.
#[derive(Clone, Copy)]
pub struct Least<O, R, F, W> {
    pub offsets: Offsets<O>,
    pub longest: usize,
    /// Whether the offsets never change their answers. If they do, `longest` is at most [`LONGEST_PIECE`].
    pub is_steady: bool,
    pub k: usize,
    pub input: R,
    pub key: F,
    pub output: W,
}

impl<O: Plain, R: Read, F, W> Least<O, R, F, W> {
    /// Cuts long segments so that there are about `wanted` pieces in all, each a multiple of `grain`, as far as their
    /// results fit the limit on scratch.
    pub fn pieces(&self, wanted: usize, grain: usize) -> Pieces<O> {
        let Self { offsets, longest, k, .. } = *self;
        let item_bytes = size_of::<R::Item>().max(1);
        let most_results = (allowance(offsets.len.saturating_mul(item_bytes)) / item_bytes).min(offsets.len / 2);
        let most_parts = most_results / k / offsets.segments;
        let most_parts = if self.is_steady { most_parts.clamp(1, wanted) } else { 1 };
        // One block merges the results of a segment, so there are no more of those than a piece has items.
        let len = (offsets.len / wanted).max(longest.div_ceil(most_parts)).max(longest.saturating_mul(k).isqrt());
        let len = len.clamp(k, LONGEST_PIECE).next_multiple_of(grain);
        Pieces { offsets, parts: longest.div_ceil(len).max(1), len, k, are_results: false }
    }
}

impl<O: Plain, R: Plain, F: Plain, W: Plain> Job for Least<O, R, F, W> {
    type Output = ();
}
