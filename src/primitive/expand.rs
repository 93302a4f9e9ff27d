//! The job that turns runs into items.

use super::*;
use scramjet_kernels::kernel::expand::GroupedRuns;

/// For each rank in each run, writes `f` of the run's value and that rank to the next slot of `output`. Whatever the lengths answer, each slot is
/// written once.
#[derive(Clone, Copy)]
pub struct Expand<R, V, W, F> {
    pub runs: GroupedRuns<R>,
    pub values: V,
    pub output: W,
    pub f: F,
}

impl<R: Plain, V: Plain, W: Plain, F: Plain> Job for Expand<R, V, W, F> {
    type Output = ();
}
