//! The jobs that work on each segment. Each checks its offsets before it changes anything.

use super::flow::{Flow, Overlap};
use super::segments::Segments;
use super::{collect, fits, for_each, reachable};
use crate::backend::Primitive;
use crate::primitive::{SegmentPosition, SegmentedReduce, SegmentedScan, SegmentedSort, SegmentedTransform};
use crate::range::sealed::{Readable, Writable};
use crate::{Error, Integer, Plain, Policy, Result};
use scramjet_kernels::range::{Offsets, Shifted};

/// Runs the job that `job` makes of raw ranges, which must write each item of a segment to its own index.
fn one_to_one<O: Readable<Item: Integer>, R: Readable, W: Writable, J: Primitive<Output = ()>>(
    on: &impl Policy,
    mut flow: Flow<R, W>,
    offsets: O,
    job: impl FnOnce(Offsets<O::Raw>, Shifted<R::Raw>, Shifted<W::Raw>) -> J,
) -> Result<()> {
    assert!(flow.overlap <= Overlap::SameIndex, "only a selection reads the item before in place");
    let ((input, input_extent), (output, output_extent)) = (reachable(on, &flow.input)?, reachable(on, &flow.output)?);
    let segments = Segments::of(on, &offsets, input_extent.room())?;
    let (end, by) = (fits(segments.end(), output_extent)?, segments.offsets.first);
    if W::GROWS && by > 0 {
        return Err(Error::invalid_argument("`spare()` is filled from the front, so the first offset must be 0"));
    }
    if segments.offsets.len > 0 {
        // SAFETY: the segments are live in both ranges, which overlap at most index for index. The job writes all of
        // them, and in an output that grows they start at 0.
        unsafe {
            on.run(job(segments.offsets, Shifted { inner: input, by }, Shifted { inner: output, by }))?;
            W::commit(&mut flow.output, end);
        }
    }
    Ok(())
}

/// Writes `f(seat, item)` for each item of a segment to its own index.
pub fn segmented_transform<R: Readable, W: Writable>(
    on: &impl Policy,
    flow: Flow<R, W>,
    offsets: impl Readable<Item: Integer>,
    f: impl Fn(SegmentPosition, R::Item) -> W::Item + Plain,
) -> Result<()> {
    one_to_one(on, flow, offsets, |offsets, input, output| SegmentedTransform { offsets, input, output, f })
}

/// Writes the running folds of each segment.
pub fn segmented_scan<const EXCLUSIVE: bool, T: Plain>(
    on: &impl Policy,
    flow: Flow<impl Readable<Item = T>, impl Writable<Item = T>>,
    offsets: impl Readable<Item: Integer>,
    init: Option<T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    assert!(init.is_some() || !EXCLUSIVE, "an exclusive scan starts from a value");
    one_to_one(on, flow, offsets, |offsets, input, output| SegmentedScan::<_, _, _, _, EXCLUSIVE> {
        offsets,
        input,
        output,
        init,
        op,
    })
}

/// Writes the fold of `init` and each segment.
pub fn segmented_reduce<T: Plain, W: Writable<Item = T>>(
    on: &impl Policy,
    input: impl Readable<Item = T>,
    offsets: impl Readable<Item: Integer>,
    mut out: W,
    init: T,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    let ((inner, input_extent), (output, output_extent)) = (reachable(on, &input)?, reachable(on, &out)?);
    let raw = Segments::of(on, &offsets, input_extent.room())?.offsets;
    if fits(raw.segments, output_extent)? > 0 {
        let input = Shifted { inner, by: raw.first };
        // SAFETY: the segments are live in the input, and have a slot each. In an output that grows none is skipped.
        unsafe {
            on.run(SegmentedReduce { offsets: raw, input, output, fill_first: W::GROWS, init, op })?;
            W::commit(&mut out, raw.segments);
        }
    }
    Ok(())
}

/// A stable sort of each segment by a comparator.
pub fn segmented_sort<D: Readable + Writable, O: Readable<Item: Integer>>(
    on: &impl Policy,
    data: D,
    offsets: O,
    less: impl Fn(D::Item, D::Item) -> bool + Plain,
) -> Result<()> {
    if const { !O::CONTIGUOUS } {
        return sort_by_stored(on, data, collect(&on.for_steps(), offsets)?.view(), less);
    }
    sort_by_stored(on, data, offsets, less)
}

/// The offsets are in memory, so they cannot change their answers.
fn sort_by_stored<D: Readable + Writable>(
    on: &impl Policy,
    data: D,
    offsets: impl Readable<Item: Integer>,
    less: impl Fn(D::Item, D::Item) -> bool + Plain,
) -> Result<()> {
    if const { D::VERBATIM } {
        return sort_verbatim(on, data, offsets, less);
    }
    let steps = &on.for_steps();
    let mut items = collect(steps, &data)?;
    sort_verbatim(steps, items.view_mut(), &offsets, less)?;
    let (_, span) = super::survey(on, &items.view(), &offsets)?;
    for_each(on, Flow::new(items.slice(span.clone()), data.skip(span.start)))
}

fn sort_verbatim<D: Readable + Writable>(
    on: &impl Policy,
    data: D,
    offsets: impl Readable<Item: Integer>,
    less: impl Fn(D::Item, D::Item) -> bool + Plain,
) -> Result<()> {
    let (inner, extent) = reachable(on, &data)?;
    let Segments { offsets: raw, longest } = Segments::of(on, &offsets, extent.room())?;
    let job = SegmentedSort { offsets: raw, longest, data: Shifted { inner, by: raw.first }, less };
    // SAFETY: the segments are live and borrowed uniquely, each index gives back what is written to it, and the offsets
    // are still as they were found.
    if longest > 1 { unsafe { on.run(job) } } else { Ok(()) }
}
