//! The job that turns runs into items.

use super::*;
use crate::base::portions::allowance;
use crate::primitive::{Expand, SegmentPosition};
use crate::range::{Range, chunks};
use scramjet_kernels::kernel::expand::GroupedRuns;
use scramjet_kernels::range::Offsets;
use scramjet_kernels::thread::LANES;

/// Writes `f` of each position of each run to the next output slot, and gives their number.
///
/// A length of `usize::MAX` is an error. The call reads `run_bytes` for each run, which bounds its scratch.
#[track_caller]
pub fn expand<W: Writable>(
    on: &impl Policy,
    (lengths, run_bytes): (impl Readable<Item = usize>, usize),
    mut out: W,
    f: impl Fn(SegmentPosition) -> W::Item + Plain,
) -> Result<usize> {
    let ((raw, runs), (output, extent)) = (bounded(on, &lengths)?, reachable(on, &out)?);
    if runs == 0 {
        return Ok(0);
    }
    let most_groups = allowance(runs.saturating_mul(run_bytes)) / 2 / size_of::<usize>();
    let group = runs.div_ceil(most_groups).next_multiple_of(2 * LANES);
    let (steps, groups) = (&on.for_inner_jobs(), runs.div_ceil(group));
    let mut starts = Vector::with_capacity(steps, groups + 1)?;
    for_each(steps, Flow::new(crate::constant(0).take(1), starts.spare()))?;
    segmented_reduce(steps, &lengths, chunks(group), starts.spare(), 0, usize::saturating_add)?;
    scan::<false, _>(steps, Flow::in_place(&mut starts), None, usize::saturating_add)?;
    let len = match starts.last()?.expect("it starts with 0") {
        usize::MAX => {
            return Err(Error::invalid_argument(
                "a length is negative, or the sum of the lengths is too large for a `usize`",
            ));
        }
        total => fits(total, extent)?,
    };
    let starts = Offsets { inner: reachable(on, &starts.view())?.0, segments: groups, first: 0, len };
    // SAFETY: the starts rise from 0 to the length, which fits, and their vector outlives the job. It writes each slot.
    unsafe {
        if len > 0 {
            on.run(Expand { runs: GroupedRuns { runs, lengths: raw, group, starts }, output, f })?;
        }
        W::commit(&mut out, len);
    }
    Ok(len)
}
