//! The primitives on the CPU.

use crate::Result;
use crate::primitive::Job;

/// The threads that a job may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cores {
    /// The calling thread.
    One,
    /// The rayon pool that the caller is in.
    All,
}

/// A job as CPU code.
pub trait OnHost: Job {
    /// Runs the job to its end.
    ///
    /// # Safety
    /// The conditions of the job hold.
    unsafe fn run(self, cores: Cores) -> Result<Self::Output>;
}
