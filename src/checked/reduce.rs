//! The job that folds many items into one.

use super::*;
use crate::primitive::Reduce;

/// Folds `init`, if any, and then the items. Gives `None` if there is nothing to fold.
#[track_caller]
pub fn reduce<T: Plain>(
    on: &impl Policy,
    input: impl Readable<Item = T>,
    init: Option<T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<Option<T>> {
    let (raw, len) = bounded(on, &input)?;
    if len == 0 {
        return Ok(init);
    }
    // SAFETY: `len` indices are live, and there is at least one.
    unsafe { on.run(Reduce { len, input: raw, init, op }).map(Some) }
}

/// Folds `init`, if any, and then the items into the first slot of `out`.
#[track_caller]
pub fn reduce_into<T: Plain, W: Writable<Item = T>>(
    on: &impl Policy,
    input: impl Readable<Item = T>,
    mut out: W,
    init: Option<T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    let ((raw, len), (result, extent)) = (bounded(on, &input)?, reachable(on, &out)?);
    fits(1, extent)?;
    assert!(init.is_some() || len > 0, "there is nothing to fold");
    // SAFETY: `len` indices of the input are live, and so is the one of the output, which the job writes.
    unsafe {
        on.run_into(Reduce { len, input: raw, init, op }, result)?;
        W::commit(&mut out, 1);
    }
    Ok(())
}
