//! The job that turns runs into items.

use super::*;
use crate::base::portions::allowance;
use crate::primitive::Expand;
use crate::range::chunks;
use scramjet_kernels::kernel::expand::GroupedRuns;
use scramjet_kernels::range::{Chain, Constant, Offsets};
use scramjet_kernels::thread::LANES;

/// For each rank in each run, writes `f` of the run's value and that rank to the next output slot. Gives their number.
///
/// A length of `usize::MAX` is an error. The call reads `run_bytes` for each run, which bounds its scratch.
#[track_caller]
pub fn expand<V: Readable, W: Writable>(
    on: &impl Policy,
    (values, lengths): (V, impl Readable<Item = usize>),
    run_bytes: usize,
    mut out: W,
    f: impl Fn(V::Item, usize) -> W::Item + Plain,
) -> Result<usize> {
    let ((raw, runs), (output, extent)) = (bounded(on, &lengths)?, reachable(on, &out)?);
    let (values, value_extent) = reachable(on, &values)?;
    assert!(runs <= value_extent.room(), "each run has a value");
    if runs == 0 {
        return Ok(0);
    }
    let most_groups = allowance(runs.saturating_mul(run_bytes)) / 2 / size_of::<usize>();
    let group = runs.div_ceil(most_groups).next_multiple_of(2 * LANES);
    let (steps, groups) = (&on.for_inner_jobs(), runs.div_ceil(group));
    let mut ends = Vector::with_capacity(steps, groups)?;
    segmented_reduce(steps, &lengths, chunks(group), ends.spare(), 0, usize::saturating_add)?;
    if groups > 1 {
        scan::<false, _>(steps, Flow::in_place(&mut ends), None, usize::saturating_add)?;
    }
    let len = match reduce(steps, ends.slice(groups - 1..), None, usize::saturating_add)?.unwrap_or(0) {
        usize::MAX => {
            return Err(Error::invalid_argument(
                "a length is negative, or the sum of the lengths is too large for a `usize`",
            ));
        }
        total => fits(total, extent)?,
    };
    let inner = Chain { front: Constant(0), back: reachable(on, &ends.view())?.0, split: 1 };
    let starts = Offsets { inner, segments: groups, first: 0, len };
    // SAFETY: the starts rise from 0 to the length, which fits, and their vector outlives the job. It writes each slot.
    unsafe {
        if len > 0 {
            on.run(Expand { runs: GroupedRuns { runs, lengths: raw, group, starts }, values, output, f })?;
        }
        W::commit(&mut out, len);
    }
    Ok(len)
}
