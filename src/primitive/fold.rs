//! The job that adds all items to accumulators, and merges those.

use super::*;

/// Evaluates each item once, and adds it to one of many accumulators, which each start as `init`. Gives their merge.
///
/// An accumulator takes no more than about `longest_run` items, which is not 0, and merges form a shallow tree. Which
/// items go together, and in what order, depends only on the policy and the length.
#[derive(Clone, Copy)]
pub struct Fold<R, A, F, M> {
    pub len: usize,
    pub input: R,
    pub init: A,
    pub step: F,
    pub merge: M,
    pub longest_run: usize,
}

impl<R: Plain, A: Plain, F: Plain, M: Plain> Job for Fold<R, A, F, M> {
    type Output = A;
}
