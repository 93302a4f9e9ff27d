//! A segmented job and the check of its offsets. On a device they are one job where they can be, which saves a wait.

use super::offsets::Segments;
use super::*;
use crate::backend::gpu::{OnGpuAtOnce, OnGpuRemade};
use crate::primitive::Surveyed;
use crate::range::sealed::OffsetKind;
use scramjet_kernels::kernel::surveyed::{FLAWED, Survey};
use scramjet_kernels::range::Offsets;

/// How far the ranges of a segmented job go.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub items: Extent,
    /// The slots of an output that has one for each item.
    pub room: usize,
    /// Whether that output grows, and so is filled from the front.
    pub grows: bool,
}

/// Checks the offsets, and then runs what `job` makes of them and of their longest segment if `is_needed` says so. Gives
/// the index after the last segment, if the output grows.
///
/// # Safety
/// If the offsets are sound and there is a segment, the conditions of that job hold. Its ranges are those of the offsets.
#[track_caller]
pub(super) unsafe fn run_segmented<P: Policy, O: Readable<Item: Integer>, J>(
    on: &P,
    (offsets, Bounds { items, room, grows }): (&O, Bounds),
    is_needed: impl Fn(&Segments<O, P::Space>) -> Result<bool>,
    job: impl Fn(Offsets<O::Raw>, usize) -> J + Plain,
) -> Result<usize>
where
    J: Primitive<Output = ()> + OnGpuRemade + OnGpuAtOnce,
{
    let mut found = None;
    if const { matches!(O::OFFSETS, OffsetKind::Unknown) && O::CONTIGUOUS && O::Raw::IS_PURE && J::MOST_ITEMS > 0 }
        && let ((inner, count), room) = (bounded(on, offsets)?, items.room().min(room))
        && (!on.place().is_host() && on.queue().is_none() && count > 1 && room <= J::MOST_ITEMS)
        && is_needed(&Segments::known(Offsets { inner, segments: count - 1, first: 0, len: room }, room))
            .unwrap_or(false)
    {
        let surveyed = Surveyed { offsets: inner, segments: count - 1, room, must_start_at_0: grows, job };
        // SAFETY: the caller's promise, and pure offsets do not change.
        let Survey { first, end, longest, has_run } = unsafe { on.run(surveyed)? };
        if has_run != 0 {
            return Ok(end);
        }
        // The ordinary check says what the flaw is.
        found = (longest != FLAWED)
            .then(|| Segments::known(Offsets { inner, segments: count - 1, first, len: end - first }, longest));
    }
    let segments = match found {
        Some(segments) => segments,
        None => Segments::of(on, offsets, (items, room), grows)?,
    };
    if grows && segments.offsets.first > 0 {
        return Err(Error::invalid_argument("`spare()` is filled from the front, so the first offset must be 0"));
    }
    if is_needed(&segments)? {
        // SAFETY: the caller's promise.
        unsafe { segments.run(on, job)? };
    }
    Ok(segments.end())
}
