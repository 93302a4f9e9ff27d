//! The job that merges two sorted ranges.

use super::*;
use scramjet_kernels::kernel::Sides;

/// A stable merge. Whatever the input, every slot of `output` up to the total length gets one of the input's items.
#[derive(Clone, Copy)]
pub struct Merge<A, B, F, W> {
    pub sides: Sides<A, B, F>,
    pub output: W,
}

impl<A: Plain, B: Plain, F: Plain, W: Plain> Job for Merge<A, B, F, W> {
    type Output = ();
}
