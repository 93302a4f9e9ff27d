//! The job that runs a kernel of the user's own.

use super::*;
use scramjet_kernels::entry::Geometry;

/// Each thread of a grid calls the closure once. The geometry is within a GPU's limits, but for its shared memory.
///
/// The closure keeps the contract of [`launch`](crate::launch).
#[derive(Clone, Copy)]
pub struct Launch<F> {
    pub geometry: Geometry,
    pub body: F,
}

impl<F: Plain> Job for Launch<F> {
    type Output = ();
}
