//! The jobs that sort by digits.

use super::merge_sort::sort;
use super::*;
use crate::primitive::{RadixSort, SortedCopy};
use scramjet_kernels::order::KeyOf;
use scramjet_kernels::range::Columns;

/// A stable sort by the digits of a key.
#[track_caller]
pub fn radix_sort<D: Readable + Writable>(on: &impl Policy, data: D, key: impl KeyOf<D::Item>) -> Result<()> {
    if const { D::VERBATIM } {
        return sort(on, data, |len, data| RadixSort { len, data, key });
    }
    let steps = &on.for_inner_jobs();
    let mut items = collect(steps, &data)?;
    sort(steps, items.view_mut(), |len, data| RadixSort { len, data, key })?;
    for_each(on, Flow::new(&items, data))
}

/// Writes the items in the order of [`radix_sort`].
#[track_caller]
pub fn sorted_copy<T: Plain>(
    on: &impl Policy,
    flow: Flow<impl Readable<Item = T>, impl Writable<Item = T, Raw: Columns>>,
    key: impl KeyOf<T>,
) -> Result<()> {
    assert!(flow.overlap == Overlap::None, "a copy does not lie on its source");
    // SAFETY: the job writes each slot, and columns give back what is written to them.
    unsafe { one_to_one(on, flow, |len, input, data| on.run(SortedCopy { input, sort: RadixSort { len, data, key } })) }
}
