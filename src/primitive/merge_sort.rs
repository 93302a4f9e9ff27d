//! The job that sorts by a comparator.

use super::*;

/// A stable sort by a comparator.
///
/// If `less` is no order, `data` is left a permutation of itself, and the call may fail with `Error::LawlessOrder`.
#[derive(Clone, Copy)]
pub struct MergeSort<D, F> {
    pub len: usize,
    pub data: D,
    pub less: F,
}

impl<D: Plain, F: Plain> Job for MergeSort<D, F> {
    type Output = ();
}
