//! The job that counts items by bin.

use super::*;

/// Evaluates each item once, and writes to each index of `output` below `bins` how many items equal that index.
#[derive(Clone, Copy)]
pub struct Histogram<R, W> {
    pub len: usize,
    pub input: R,
    pub bins: usize,
    pub output: W,
}

impl<R: Plain, W: Plain> Job for Histogram<R, W> {
    type Output = ();
}
