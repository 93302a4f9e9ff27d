//! The launches of a job that the device may make anew. Each is written once, as a function of the job.

use super::*;
use crate::primitive::Scan;
use core::marker::PhantomData;
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::kernel::shortened::{NewKernel, NewRanges};

/// A job, and the closure that makes it anew on the device, if it has one.
pub(super) struct Remakeable<J, L, M>(pub J, pub L, PhantomData<M>);

impl<J: Plain, L: Limit<M>, M: Fn() -> J + Plain> Remakeable<J, L, M> {
    pub fn new(job: J, limit: L) -> Self {
        Self(job, limit, PhantomData)
    }

    /// The steps of the scan that `make` makes of the job.
    ///
    /// # Safety
    /// The conditions of that scan hold, and it is no longer for the new job than for the first. Its `init` and
    /// operator are the same for both.
    pub unsafe fn scan<R, W, A: Plain, P: Plain, F: Operator<A>, const EXCLUSIVE: bool>(
        &self,
        steps: &mut Recorder<impl Target>,
        make: impl Fn(J) -> Scan<R, W, A, F, EXCLUSIVE> + Plain,
        tuning: impl Tuning,
    ) where
        R: Read<Item = (A, P)>,
        W: Write<Item = (A, P)>,
    {
        let parts = move |Scan { len, input, output, .. }| (len, (input, output));
        let limit = self.1.map(|remake| NewRanges(move || parts(make(remake()))));
        // SAFETY: the caller's promise.
        unsafe { make(self.0).record_refitted(limit, steps, tuning) }
    }

    /// Launches the kernel that `make` gives, with its number of blocks. For a new job, the grid has `most_blocks`.
    ///
    /// # Safety
    /// The conditions of that kernel hold, in either grid if the blocks past its number leave at once.
    pub unsafe fn launch<K: Kernel>(
        &self,
        steps: &mut Recorder<impl Target>,
        make: impl Fn(J) -> (K, usize) + Plain,
        most_blocks: usize,
    ) {
        let ((kernel, blocks), limit) = (make(self.0), self.1.map(|remake| NewKernel(move || make(remake()))));
        // SAFETY: the caller's promise.
        unsafe { limit.launch(steps, kernel, if limit.stored().is_some() { most_blocks } else { blocks }) }
    }
}
