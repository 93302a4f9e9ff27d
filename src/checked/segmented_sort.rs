//! The jobs that sort each segment.

use super::offsets::are_steady;
use super::surveyed::{Bounds, run_segmented};
use super::*;
use crate::primitive::{SegmentPosition, SegmentedSort, SortedChunks};
use scramjet_kernels::order::KeyOf;
use scramjet_kernels::range::{Offsets, Shifted};

/// A stable sort of each segment by a comparator. That is the order of the key beside it, if that has digits.
#[track_caller]
pub fn segmented_sort<D: Readable + Writable, O: Readable<Item: Integer>>(
    on: &impl Policy,
    data: D,
    offsets: O,
    order: (impl Fn(D::Item, D::Item) -> bool + Plain, impl KeyOf<D::Item>),
) -> Result<()> {
    if const { !are_steady::<O>() } {
        return sort_by_steady(on, data, collect(&on.for_inner_jobs(), offsets)?.view(), order);
    }
    sort_by_steady(on, data, offsets, order)
}

/// The offsets cannot change their answers.
#[track_caller]
fn sort_by_steady<D: Readable + Writable>(
    on: &impl Policy,
    data: D,
    offsets: impl Readable<Item: Integer>,
    order: (impl Fn(D::Item, D::Item) -> bool + Plain, impl KeyOf<D::Item>),
) -> Result<()> {
    if const { D::VERBATIM } {
        return sort_verbatim(on, data, offsets, order);
    }
    let steps = &on.for_inner_jobs();
    let mut items = collect(steps, &data)?;
    sort_verbatim(steps, items.view_mut(), &offsets, order)?;
    segmented_transform(on, Flow::new(items.view(), data), (offsets, ()), same_item)
}

#[track_caller]
fn sort_verbatim<D: Readable + Writable>(
    on: &impl Policy,
    data: D,
    offsets: impl Readable<Item: Integer>,
    order: (impl Fn(D::Item, D::Item) -> bool + Plain, impl KeyOf<D::Item>),
) -> Result<()> {
    let (inner, items) = reachable(on, &data)?;
    let bounds = Bounds { items, room: usize::MAX, grows: false };
    let job = move |offsets @ Offsets { first: by, .. }, longest| SegmentedSort {
        offsets,
        longest,
        data: Shifted { inner, by },
        less: order.0,
        key: order.1,
    };
    // SAFETY: the segments are live and borrowed uniquely, each index gives back what is written to it, and the offsets
    // are still as they were found.
    unsafe { run_segmented(on, (&offsets, bounds), (), |segments| Ok(segments.longest > 1), job).map(drop) }
}

/// Writes a stable sort of each `size` items in one job, and gives `true`. If they are too many for that, it writes
/// nothing and gives `false`.
#[track_caller]
pub fn sorted_chunks<R: Readable, W: Writable<Item = R::Item>, F: Fn(R::Item, R::Item) -> bool + Plain>(
    on: &impl Policy,
    flow: Flow<R, W>,
    size: usize,
    less: F,
) -> Result<bool> {
    // A lawless order leaves slots unwritten, which an output that grows cannot have.
    if W::GROWS || !(1..=SortedChunks::<R::Raw, W::Raw, F>::LONGEST).contains(&size) {
        return Ok(false);
    }
    assert!(flow.overlap == Overlap::None, "a copy does not lie on its source");
    // SAFETY: a chunk fits a tile, and the slots have items whatever the job does.
    unsafe { one_to_one(on, flow, |len, input, output| on.run(SortedChunks { len, size, input, output, less })) }?;
    Ok(true)
}

fn same_item<T>(_: SegmentPosition, item: T) -> T {
    item
}
