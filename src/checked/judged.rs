//! The jobs that find their own faults, so that a queue need not wait to look for one.

use super::*;
use crate::base::limits::check_fault;
use crate::primitive::{Find, Judged, Reduce, TryEach};
use core::marker::PhantomData;
use scramjet_kernels::fault::{Fault, KernelFault};
use scramjet_kernels::range::{Discard, Read};

/// The job, which ends the call with `OutputTooShort` if its output is more than `room`.
pub(super) fn within<J>(room: usize, job: J) -> Judged<J, impl Fn(usize) -> Option<Fault> + Plain> {
    Judged(job, unless_fits(room))
}

/// Runs the job, and ends the call if `judge` finds a fault in its output. A queue does not wait for that.
///
/// # Safety
/// The conditions of the job hold.
#[track_caller]
pub(super) unsafe fn run_judged<P: Policy, J: Primitive>(
    on: &P,
    job: J,
    judge: impl Fn(J::Output) -> Option<Fault> + Plain,
) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe {
        if const { P::MAY_QUEUE } && on.queue().is_some() {
            return on.run_into(Judged(job, judge), Discard(PhantomData));
        }
        judge(on.run(job)?).map_or(Ok(()), check_fault)
    }
}

/// Folds the items, if there are any, and ends the call if `judge` finds a fault in the result.
#[track_caller]
pub fn judge_fold<T: Plain>(
    on: &impl Policy,
    items: impl Readable<Item = T>,
    op: impl Fn(T, T) -> T + Plain,
    judge: impl Fn(T) -> Option<Fault> + Plain,
) -> Result<()> {
    let (input, len) = bounded(on, &items)?;
    // SAFETY: `len` indices are live, and there is at least one.
    if len == 0 { Ok(()) } else { unsafe { run_judged(on, Reduce { len, input, init: None, op }, judge) } }
}

/// Ends the call with a fault of this kind if a flag is set.
#[track_caller]
pub fn refuse_any(on: &impl Policy, flags: impl Readable<Item = bool>, kind: KernelFault) -> Result<()> {
    #[inline]
    fn if_below(len: usize, kind: KernelFault) -> impl Fn(usize) -> Option<Fault> + Plain {
        move |found| (found < len).then(|| Fault::of(kind))
    }
    let (input, len) = bounded(on, &flags)?;
    // SAFETY: `len` indices are live.
    if len == 0 { Ok(()) } else { unsafe { run_judged(on, Find { len, input }, if_below(len, kind)) } }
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
