//! The job that keeps some items.

use super::*;

/// Evaluates each item once, and writes those that are kept, in order. Gives their number, but writes only `room`.
///
/// If `in_place`, the value of item `i` is what `output` holds at `i`, and its flag may also read what it holds at `i - 1`.
#[derive(Clone, Copy)]
pub struct Select<R, W> {
    pub len: usize,
    pub input: R,
    pub output: W,
    pub room: usize,
    pub in_place: bool,
}

impl<R: Plain, W: Plain> Job for Select<R, W> {
    type Output = usize;
}
