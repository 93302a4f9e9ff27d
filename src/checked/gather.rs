//! The job that reads a table at some indices.

use super::*;
use crate::primitive::Gather;
use crate::range::Permute;

/// Writes the items of a table at some indices.
#[track_caller]
pub fn gather<R: Readable + Copy, I: Readable<Item: Integer>, W: Writable<Item = R::Item>>(
    on: &impl Policy,
    input: Permute<R, I>,
    output: W,
) -> Result<()> {
    // SAFETY: the job writes each index, from a table that borrows keep apart from the output.
    unsafe { one_to_one(on, Flow::new(input, output), |len, input, output| on.run(Gather { len, input, output })) }
}
