//! The job that writes each item to its own index.

use super::*;
use crate::primitive::ForEach;

/// Writes each item to its own index.
#[track_caller]
pub fn for_each<R: Readable, W: Writable<Item = R::Item>>(on: &impl Policy, flow: Flow<R, W>) -> Result<()> {
    // SAFETY: that is what the job does.
    unsafe { one_to_one(on, flow, |len, input, output| on.run(ForEach { len, input, output })) }
}
