//! The job that checks offsets, and may go on to the job that they are for.

use super::*;
use scramjet_kernels::kernel::surveyed::{Survey, Unchecked};

/// Tells what the offsets are like. If they are sound it may run what `job` makes of them and of their longest segment,
/// and then says so.
///
/// The conditions of that job hold for all sound offsets.
#[derive(Clone, Copy)]
pub struct Surveyed<O, X, F> {
    pub unchecked: Unchecked<O, X>,
    /// Whether the job must not run otherwise.
    pub must_start_at_0: bool,
    pub job: F,
}

impl<O: Plain, X: Plain, F: Plain> Job for Surveyed<O, X, F> {
    type Output = Survey;
}
