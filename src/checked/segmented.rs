//! The jobs that fold or transform each segment. Each checks its offsets before it changes anything.

use super::offsets::{Segments, are_steady};
use super::*;
use crate::backend::gpu::OnGpuRemade;
use crate::primitive::{ChunkReduce, ForEach, SegmentPosition, SegmentedReduce, SegmentedScan, SegmentedTransform};
use crate::range::sealed::OffsetKind;
use scramjet_kernels::range::{Constant, Offsets, Shifted};

/// Runs the job that `job` makes of raw ranges, which must write each item of a segment to its own index.
#[track_caller]
fn item_for_item<O: Readable<Item: Integer>, R: Readable, W: Writable, J: Primitive<Output = ()> + OnGpuRemade>(
    on: &impl Policy,
    mut flow: Flow<R, W>,
    offsets: O,
    job: impl Fn(Offsets<O::Raw>, Shifted<R::Raw>, Shifted<W::Raw>) -> J + Plain,
) -> Result<()> {
    assert!(flow.overlap <= Overlap::SameIndex, "only a selection reads the item before in place");
    let ((input, input_extent), (output, output_extent)) = (reachable(on, &flow.input)?, reachable(on, &flow.output)?);
    let segments = Segments::of(on, &offsets, (input_extent, output_extent.room()), W::GROWS)?;
    if W::GROWS && segments.offsets.first > 0 {
        return Err(Error::invalid_argument("`spare()` is filled from the front, so the first offset must be 0"));
    }
    if segments.offsets.len > 0 {
        // SAFETY: the segments are live in both ranges, which overlap at most index for index. The job writes all of
        // them, and in an output that grows they start at 0.
        unsafe {
            segments.run(on, move |offsets @ Offsets { first: by, .. }, _| {
                job(offsets, Shifted { inner: input, by }, Shifted { inner: output, by })
            })?;
            W::commit(&mut flow.output, segments.end());
        }
    }
    Ok(())
}

/// Writes `f(position, item)` for each item of a segment to its own index.
#[track_caller]
pub fn segmented_transform<R: Readable, W: Writable>(
    on: &impl Policy,
    flow: Flow<R, W>,
    offsets: impl Readable<Item: Integer>,
    f: impl Fn(SegmentPosition, R::Item) -> W::Item + Plain,
) -> Result<()> {
    item_for_item(on, flow, offsets, move |offsets, input, output| SegmentedTransform { offsets, input, output, f })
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
    item_for_item(on, flow, offsets, move |offsets, input, output| SegmentedScan::<_, _, _, _, EXCLUSIVE> {
        offsets,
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
    let ((inner, input_extent), (output, output_extent)) = (reachable(on, &input)?, reachable(on, &out)?);
    let segments = Segments::of(on, &offsets, (input_extent, usize::MAX), false)?;
    let Segments { offsets: raw, longest, .. } = segments;
    if fits(raw.segments, output_extent)? > 0 {
        // SAFETY: the segments are live in the input, and have a slot each. One that may be skipped is filled first.
        // Even segments start at 0, and all but the last are the longest.
        unsafe {
            if const { matches!(O::OFFSETS, OffsetKind::Even) } {
                on.run(ChunkReduce { len: raw.len, size: longest, input: inner, output, init, op })?;
            } else {
                if const { W::GROWS && !are_steady::<O>() } {
                    on.run(ForEach { len: raw.segments, input: Constant(init), output })?;
                }
                segments.run(on, move |offsets, longest| SegmentedReduce {
                    offsets,
                    longest,
                    input: Shifted { inner, by: offsets.first },
                    output,
                    init,
                    op,
                })?;
            }
            W::commit(&mut out, raw.segments);
        }
    }
    Ok(())
}
