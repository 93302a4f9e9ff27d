//! The job that finds the first item of a kind.

use super::*;
use crate::primitive::Find;

/// The lowest index of a `true`.
#[track_caller]
pub fn find(on: &impl Policy, flags: impl Readable<Item = bool>) -> Result<Option<usize>> {
    let (input, len) = bounded(on, &flags)?;
    // SAFETY: `len` indices are live.
    let found = if len == 0 { 0 } else { unsafe { on.run(Find { len, input })? } };
    Ok((found < len).then_some(found))
}
