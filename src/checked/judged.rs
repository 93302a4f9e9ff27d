//! The jobs that find their own faults, so that a queue need not wait to look for one.

use super::*;
use crate::primitive::{Judged, TryEach};
use scramjet_kernels::fault::{Fault, KernelFault};
use scramjet_kernels::range::Read;

/// The job, which ends the call with `OutputTooShort` if its output is more than `room`.
pub(super) fn within<J>(room: usize, job: J) -> Judged<J, impl Fn(usize) -> Option<Fault> + Plain> {
    Judged(job, unless_fits(room))
}

/// Evaluates each item once, and ends the call if one is a fault.
///
/// # Safety
/// `len` indices are live, and at most one of the items is a fault.
#[track_caller]
pub(super) unsafe fn try_each(on: &impl Policy, len: usize, input: impl Read<Item = Option<Fault>>) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe { on.run(TryEach { len, input }) }
}

#[inline]
fn unless_fits(room: usize) -> impl Fn(usize) -> Option<Fault> + Plain {
    move |needed| Fault::unless_fits(KernelFault::OutputTooShort, needed, room)
}
