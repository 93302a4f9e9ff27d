//! The jobs that fold or transform each segment. Each checks its offsets before it changes anything.

use super::offsets::{Segments, are_steady};
use super::surveyed::{AlsoChecked, Bounds, run_segmented};
use super::*;
use crate::backend::gpu::{OnGpuAtOnce, OnGpuRemade};
use crate::primitive::{ChunkReduce, ForEach, SegmentPosition, SegmentedReduce, SegmentedScan, SegmentedTransform};
use crate::range::sealed::OffsetKind;
use core::cell::Cell;
use scramjet_kernels::range::{Constant, Offsets, Shifted};

/// Runs the job that `job` makes of raw ranges, which must write each item of a segment to its own index.
#[track_caller]
fn item_for_item<O: Readable<Item: Integer>, R: Readable, W: Writable, J>(
    on: &impl Policy,
    mut flow: Flow<R, W>,
    (offsets, also): (O, impl AlsoChecked),
    job: impl Fn(Offsets<O::Raw>, usize, Shifted<R::Raw>, Shifted<W::Raw>) -> J + Plain,
) -> Result<()>
where
    J: Primitive<Output = ()> + OnGpuRemade + OnGpuAtOnce,
{
    assert!(flow.overlap <= Overlap::SameIndex, "only a selection reads the item before in place");
    let ((input, items), (output, slots)) = (reachable(on, &flow.input)?, reachable(on, &flow.output)?);
    let job = move |offsets @ Offsets { first: by, .. }, longest| {
        job(offsets, longest, Shifted { inner: input, by }, Shifted { inner: output, by })
    };
    let bounds = Bounds { items, room: slots.room(), grows: W::GROWS };
    // SAFETY: the segments are live in both ranges, which overlap at most index for index. The job writes all of them,
    // and in an output that grows they start at 0.
    unsafe {
        let end = run_segmented(on, (&offsets, bounds), also, |segments| Ok(segments.offsets.len > 0), job)?;
        W::commit(&mut flow.output, end);
    }
    Ok(())
}

/// Writes `f(position, item)` for each item of a segment to its own index.
#[track_caller]
pub fn segmented_transform<R: Readable, W: Writable>(
    on: &impl Policy,
    flow: Flow<R, W>,
    offsets: (impl Readable<Item: Integer>, impl AlsoChecked),
    f: impl Fn(SegmentPosition, R::Item) -> W::Item + Plain,
) -> Result<()> {
    item_for_item(on, flow, offsets, move |offsets, _, input, output| SegmentedTransform { offsets, input, output, f })
}

/// Writes the running folds of each segment.
#[track_caller]
pub fn segmented_scan<const EXCLUSIVE: bool, T: Plain>(
    on: &impl Policy,
    flow: Flow<impl Readable<Item = T>, impl Writable<Item = T>>,
    offsets: impl Readable<Item: Integer>,
    init: Option<T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    assert!(init.is_some() || !EXCLUSIVE, "an exclusive scan starts from a value");
    item_for_item(on, flow, (offsets, ()), move |offsets, longest, input, output| SegmentedScan::<
        _,
        _,
        _,
        _,
        EXCLUSIVE,
    > {
        offsets,
        longest,
        input,
        output,
        init,
        op,
    })
}

/// Writes the fold of `init` and each segment.
#[track_caller]
pub fn segmented_reduce<T: Plain, O: Readable<Item: Integer>, W: Writable<Item = T>>(
    on: &impl Policy,
    input: impl Readable<Item = T>,
    offsets: O,
    mut out: W,
    init: T,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    let ((inner, items), (output, slots), count) = (reachable(on, &input)?, reachable(on, &out)?, Cell::new(0));
    // SAFETY: the segments are live in the input, and have a slot each. One that may be skipped is filled first. Even
    // segments start at 0, and all but the last are the longest.
    unsafe {
        let is_needed = |&Segments { offsets: Offsets { segments, .. }, .. }: &Segments<O, _>| {
            count.set(fits(segments, slots)?);
            if const { W::GROWS && !are_steady::<O>() } && segments > 0 {
                on.run(ForEach { len: segments, input: Constant(init), output })?;
            }
            Ok(segments > 0)
        };
        if const { matches!(O::OFFSETS, OffsetKind::Even) } {
            let chunks = Segments::of(on, &offsets, (items, usize::MAX), false)?;
            if is_needed(&chunks)? {
                on.run(ChunkReduce { len: chunks.offsets.len, size: chunks.longest, input: inner, output, init, op })?;
            }
        } else {
            let job = move |offsets @ Offsets { first: by, .. }, longest| SegmentedReduce {
                offsets,
                longest,
                input: Shifted { inner, by },
                output,
                init,
                op,
            };
            run_segmented(on, (&offsets, Bounds { items, room: usize::MAX, grows: false }), (), is_needed, job)?;
        }
        W::commit(&mut out, count.get());
    }
    Ok(())
}
