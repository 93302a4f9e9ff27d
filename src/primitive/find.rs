//! The job that finds the first `true`.

use super::*;

/// The lowest index of a `true`, or `len`. Later items may be evaluated too, but not many.
#[derive(Clone, Copy)]
pub struct Find<R> {
    pub len: usize,
    pub input: R,
}

impl<R: Plain> Job for Find<R> {
    type Output = usize;
}
