//! The job that turns runs into items.

use super::*;
use scramjet_kernels::kernel::expand::GroupedRuns;

/// Writes `f` of each position of each run to the next slot of `output`. Whatever the lengths answer, each slot is
/// written once.
#[derive(Clone, Copy)]
pub struct Expand<R, W, F> {
    pub runs: GroupedRuns<R>,
    pub output: W,
    pub f: F,
}

impl<R: Plain, W: Plain, F: Plain> Job for Expand<R, W, F> {
    type Output = ();
}
