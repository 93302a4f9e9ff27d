//! The job that reads a table at some indices.

use super::*;
use scramjet_kernels::range::Permute;

/// A [`ForEach`](super::ForEach) that reads a table at some indices, in any order. `output` overlaps neither.
#[derive(Clone, Copy)]
pub struct Gather<R, I, W> {
    pub len: usize,
    pub input: Permute<R, I>,
    pub output: W,
}

impl<R: Plain, I: Plain, W: Plain> Job for Gather<R, I, W> {
    type Output = ();
}
