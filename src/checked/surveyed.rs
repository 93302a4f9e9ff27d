//! A segmented job and the check of its offsets. On a device they are one job where they can be, which saves a wait.

use super::offsets::{Segments, check_offsets};
use super::*;
use crate::Range;
use crate::backend::gpu::{OnGpuAtOnce, OnGpuRemade};
use crate::primitive::Surveyed;
use crate::range::sealed::OffsetKind;
use scramjet_kernels::kernel::surveyed::{FLAWED, Survey, Unchecked, length};
use scramjet_kernels::range::{Constant, Counting, Map, Offsets, Read};

/// How far the ranges of a segmented job go.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub items: Extent,
    /// The slots of an output that has one for each item.
    pub room: usize,
    /// Whether that output grows, and so is filled from the front.
    pub grows: bool,
}

/// What must be sound beside the offsets of a job: nothing, or a range and as many offsets into it.
pub trait AlsoChecked {
    fn check(&self, on: &impl Policy) -> Result<()>;

    /// Whether each of so many segments is flawed, for a kernel to find out. What it cannot is checked now.
    fn flaws(&self, on: &impl Policy, segments: usize) -> Result<impl Read<Item = bool>>;
}

impl AlsoChecked for () {
    fn check(&self, _: &impl Policy) -> Result<()> {
        Ok(())
    }

    fn flaws(&self, _: &impl Policy, _: usize) -> Result<impl Read<Item = bool>> {
        Ok(Constant(false))
    }
}

impl<R: Range, O: Readable<Item: Integer>> AlsoChecked for (&R, &O) {
    #[track_caller]
    fn check(&self, on: &impl Policy) -> Result<()> {
        check_offsets(on, self.0, self.1)
    }

    #[track_caller]
    fn flaws(&self, on: &impl Policy, segments: usize) -> Result<impl Read<Item = bool>> {
        /// # Safety
        /// If there is a `room`, the closure is only called with segments, and while the offsets are live.
        unsafe fn is_flawed(offsets: impl Read<Item: Integer>, room: Option<usize>) -> impl Fn(usize) -> bool + Plain {
            // SAFETY: the caller's promise.
            move |i| room.is_some_and(|room| unsafe { length(offsets.get(i), offsets.get(i + 1), room) } == FLAWED)
        }
        let ((offsets, extent), room) = (reachable(on, self.1)?, reachable(on, self.0)?.1.room());
        let room = (is_stored::<O>() && extent.room() == segments + 1 && room != FLAWED).then_some(room);
        room.map_or_else(|| self.check(on), |_| Ok(()))?;
        // SAFETY: there are offsets for that many segments, and they stay borrowed with `self`.
        Ok(Map(Counting(0), unsafe { is_flawed(offsets, room) }))
    }
}

/// Whether such offsets need a check, and lie in memory.
const fn is_stored<O: Readable>() -> bool {
    matches!(O::OFFSETS, OffsetKind::Unknown) && O::CONTIGUOUS && O::Raw::IS_PURE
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
    also: impl AlsoChecked,
    is_needed: impl Fn(&Segments<O, P::Space>) -> Result<bool>,
    job: impl Fn(Offsets<O::Raw>, usize) -> J + Plain,
) -> Result<usize>
where
    J: Primitive<Output = ()> + OnGpuRemade + OnGpuAtOnce,
{
    let mut found = None;
    if const { is_stored::<O>() && J::MOST_ITEMS > 0 }
        && let ((inner, count), room) = (bounded(on, offsets)?, items.room().min(room))
        && (!on.place().is_host() && on.queue().is_none() && count > 1 && room <= J::MOST_ITEMS)
        && is_needed(&Segments::known(Offsets { inner, segments: count - 1, first: 0, len: room }, room))
            .unwrap_or(false)
    {
        let unchecked = Unchecked { offsets: inner, segments: count - 1, room, flaws: also.flaws(on, count - 1)? };
        let surveyed = Surveyed { unchecked, must_start_at_0: grows, job };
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
        None => {
            also.check(on)?;
            Segments::of(on, offsets, (items, room), grows)?
        }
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
