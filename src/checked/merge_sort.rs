//! The job that sorts by a comparator.

use super::*;
use crate::primitive::MergeSort;

/// A stable sort by a comparator.
#[track_caller]
pub fn merge_sort<D: Readable + Writable>(
    on: &impl Policy,
    data: D,
    less: impl Fn(D::Item, D::Item) -> bool + Plain,
) -> Result<()> {
    if const { D::VERBATIM } {
        return sort(on, data, |len, data| MergeSort { len, data, less });
    }
    let steps = &on.for_inner_jobs();
    let mut items = collect(steps, &data)?;
    sort(steps, items.view_mut(), |len, data| MergeSort { len, data, less })?;
    for_each(on, Flow::new(&items, data))
}

/// Runs the sort that `job` makes of a length and a raw range.
#[track_caller]
pub(super) fn sort<D: Readable + Writable, J: Primitive<Output = ()>>(
    on: &impl Policy,
    data: D,
    job: impl FnOnce(usize, D::Raw) -> J,
) -> Result<()> {
    let (raw, len) = bounded(on, &data)?;
    // SAFETY: `len` indices are live and borrowed uniquely, and each gives back what is written to it.
    if len > 1 { unsafe { on.run(job(len, raw)) } } else { Ok(()) }
}
