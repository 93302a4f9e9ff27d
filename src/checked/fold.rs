//! The job that adds items to accumulators.

use super::*;
use crate::primitive::Fold;

/// Adds the items to copies of `init`, at most about `longest_run` to each, and merges those.
#[track_caller]
pub fn fold<T: Plain, A: Plain>(
    on: &impl Policy,
    input: impl Readable<Item = T>,
    (init, longest_run): (A, usize),
    step: impl Fn(&mut A, T) + Plain,
    merge: impl Fn(A, A) -> A + Plain,
) -> Result<A> {
    let (raw, len) = bounded(on, &input)?;
    // The limit on the size of an item holds for an accumulator too.
    reachable(on, &crate::constant(init))?;
    // SAFETY: `len` indices are live.
    if len == 0 { Ok(init) } else { unsafe { on.run(Fold { len, input: raw, init, step, merge, longest_run }) } }
}
