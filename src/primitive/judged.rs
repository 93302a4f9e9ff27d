//! Jobs that can find a fault where they run, so that the host need not wait to look for it.
//!
//! A fault ends the call as a panic does, but with an error of its own.

use super::*;

/// The job, whose output goes to a closure first. If that gives a `Fault`, the output is not written.
#[derive(Clone, Copy)]
pub struct Judged<J, F>(pub J, pub F);

impl<J: Job, F: Plain> Job for Judged<J, F> {
    type Output = J::Output;
}

/// Evaluates each item once. At most one of them is a `Fault`, and the others are `None`.
#[derive(Clone, Copy)]
pub struct TryEach<R> {
    pub len: usize,
    pub input: R,
}

impl<R: Plain> Job for TryEach<R> {
    type Output = ();
}
