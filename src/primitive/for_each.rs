//! The job that writes each item to its own index.

use super::*;

/// Evaluates each item of `input` once and writes it to the same index of `output`, which may be the same memory.
#[derive(Clone, Copy)]
pub struct ForEach<R, W> {
    pub len: usize,
    pub input: R,
    pub output: W,
}

impl<R: Plain, W: Plain> Job for ForEach<R, W> {
    type Output = ();
}
