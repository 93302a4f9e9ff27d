//! The job that unites, intersects or subtracts sorted ranges.

use super::*;
use scramjet_kernels::kernel::Sides;

/// A set operation on multisets. Gives the length of the result, but writes only `room` items of it.
///
/// Whatever the input, every slot below both gets an item from a side that the rule can keep.
#[derive(Clone, Copy)]
pub struct SetOperation<A, B, F, W, K> {
    pub sides: Sides<A, B, F>,
    pub output: W,
    pub room: usize,
    pub rule: K,
}

impl<A: Plain, B: Plain, F: Plain, W: Plain, K: Plain> Job for SetOperation<A, B, F, W, K> {
    type Output = usize;
}
