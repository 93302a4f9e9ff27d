//! The job that keeps some of the items.

use super::*;
use crate::primitive::Select;
use crate::range::sealed::refuse_gaps;
use scramjet_kernels::range::Flagged;

/// Writes the items that are kept, in order, and gives their number.
#[track_caller]
pub fn select<R: Readable<Item = Flagged<W::Item>>, W: Writable>(
    on: &impl Policy,
    mut flow: Flow<R, W>,
) -> Result<usize> {
    let ((input, len), (output, extent)) = (bounded(on, &flow.input)?, reachable(on, &flow.output)?);
    if len == 0 {
        return Ok(0);
    }
    let job = Select { len, input, output, room: extent.room(), in_place: flow.overlap != Overlap::None };
    // SAFETY: the lengths are the ranges' own, and the job knows of any overlap. It writes all that it counts, if that
    // many fit.
    unsafe {
        let kept = fits(on.run(job)?, extent)?;
        W::commit(&mut flow.output, kept);
        Ok(kept)
    }
}

/// The same with the number in the first slot of `count`. The host does not learn it, so there must be room for all.
#[track_caller]
pub fn select_into<R: Readable<Item = Flagged<W::Item>>, W: Writable, C: Writable<Item = usize>>(
    on: &impl Policy,
    flow: Flow<R, W>,
    mut count: C,
) -> Result<()> {
    refuse_gaps!(W);
    let ((input, len), (output, extent)) = (bounded(on, &flow.input)?, reachable(on, &flow.output)?);
    let (room, (result, count_extent)) = (fits(len, extent)?, reachable(on, &count)?);
    fits(1, count_extent)?;
    // SAFETY: `len` indices are live in both ranges, and the job knows of any overlap. It writes the slot of `count`.
    unsafe {
        on.run_into(Select { len, input, output, room, in_place: flow.overlap != Overlap::None }, result)?;
        C::commit(&mut count, 1);
    }
    Ok(())
}
