//! The job that writes running folds.

use super::*;
use crate::primitive::Scan;

/// Writes the running folds of the items, as [`Scan`] describes.
#[track_caller]
pub fn scan<const EXCLUSIVE: bool, T: Plain>(
    on: &impl Policy,
    flow: Flow<impl Readable<Item = T>, impl Writable<Item = T>>,
    init: Option<T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    scan_with_payloads::<EXCLUSIVE, _, _, _>(on, flow.without_payload(), init, op)
}

/// Writes the running folds of `(term, payload)` items, as [`Scan`] describes.
#[track_caller]
pub fn scan_with_payloads<const EXCLUSIVE: bool, P: Policy, A: Plain, X: Plain>(
    on: &P,
    flow: Flow<impl Readable<Item = (A, X)>, impl Writable<Item = (A, X)>>,
    init: Option<A>,
    op: impl Fn(A, A) -> A + Plain,
) -> Result<()> {
    assert!(init.is_some() || !EXCLUSIVE || !P::RUNS_JOBS, "an exclusive scan starts from a value");
    // SAFETY: the job writes each index after it has read it, and an exclusive scan that runs has its `init`.
    unsafe {
        one_to_one(on, flow, |len, input, output| {
            on.run(Scan::<_, _, _, _, EXCLUSIVE> { len, input, output, init, op })
        })
    }
}
