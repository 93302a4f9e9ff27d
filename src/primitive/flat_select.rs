//! The job that keeps some of the items of many ranges.

use super::*;
use scramjet_kernels::range::{Memory, StoredLen};

/// Evaluates each row within the count once. That gives the length of a range, as in
/// [`lengths`](scramjet_kernels::range::lengths), and the range unless it is empty. Gives `then` each of their items
/// once, and writes what it keeps, in order. Gives the number of those, but writes only `room`.
///
/// It is a fault if the lengths add up to more than `most`, which is not an error's. Some items may have been evaluated
/// by then.
#[derive(Clone, Copy)]
pub struct FlatSelect<I, F, U> {
    pub len: usize,
    pub count: StoredLen,
    pub input: I,
    pub then: F,
    pub most: usize,
    pub output: Memory<U>,
    pub room: usize,
}

impl<I: Plain, F: Plain, U: Plain> Job for FlatSelect<I, F, U> {
    type Output = usize;
}
