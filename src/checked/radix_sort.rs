//! The job that sorts by digits.

use super::merge_sort::sort;
use super::*;
use crate::primitive::RadixSort;
use scramjet_kernels::order::KeyOf;

/// A stable sort by the digits of a key.
pub fn radix_sort<D: Readable + Writable>(on: &impl Policy, data: D, key: impl KeyOf<D::Item>) -> Result<()> {
    if const { D::VERBATIM } {
        return sort(on, data, |len, data| RadixSort { len, data, key });
    }
    let steps = &on.for_inner_jobs();
    let mut items = collect(steps, &data)?;
    sort(steps, items.view_mut(), |len, data| RadixSort { len, data, key })?;
    for_each(on, Flow::new(&items, data))
}
