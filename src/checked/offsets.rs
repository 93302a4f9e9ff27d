//! The check of a range of offsets.

use super::*;
use crate::Space;
use crate::backend::gpu::OnGpuRemade;
use crate::base::limits::check_fault;
use crate::primitive::{Judged, Reduce, Remade};
use crate::range::sealed::{Cuts, OffsetKind};
use crate::range::{IntoRange, Range, WithPrevious};
use scramjet_kernels::fault::{Fault, KernelFault};
use scramjet_kernels::integer::Steps;
use scramjet_kernels::range::{Memory, Offsets};

/// Under a queue the host leaves the check to the device if the ranges have at most this many items. Scratch and grids
/// are then sized for all of them.
const MOST_ITEMS_UNREAD: usize = u32::MAX as usize;

/// Offsets that were found not to fall, and to lie within some length. Lazy ones may answer otherwise later.
pub struct Segments<O: ToRaw, S: Space> {
    /// One more than there are segments, unless there are none. If only the device knows where they start and end, they
    /// cover all items here.
    pub(super) offsets: Offsets<O::Raw>,
    pub(super) longest: usize,
    /// What the device has found, if the host has not read it.
    stored: Option<Vector<OffsetStats, S>>,
}

impl<O: Readable<Item: Integer>, S: Space> Segments<O, S> {
    /// Checks `offsets` into a range that goes as far as `items`, and an output that has `room` for each item. The
    /// result is live while they stay borrowed. A queue does not wait for the check, unless the host `needs_end`.
    #[track_caller]
    pub(super) fn of<P: Policy<Space = S>>(
        on: &P,
        offsets: &O,
        (items, room): (Extent, usize),
        needs_end: bool,
    ) -> Result<Self> {
        let ((inner, _), len) = (reachable(on, offsets)?, items.room().min(room));
        if const { may_be_unread::<P, O>() } && on.queue().is_some() && !needs_end && len <= MOST_ITEMS_UNREAD {
            let surveys = surveys(offsets, items.room());
            let (input, count) = bounded(on, &surveys)?;
            let mut stats = Vector::with_capacity(on, 1)?;
            if count > 0 {
                let job = Reduce { len: count, input, init: None, op: OffsetStats::then };
                // SAFETY: the offsets are live, and there is one. The job writes the slot, or stops the call.
                unsafe {
                    on.run_into(Judged(job, OffsetStats::judge(items.room(), room)), reachable(on, &stats.spare())?.0)?;
                    Writable::commit(&mut stats.spare(), 1);
                }
            }
            let (segments, len) = (count.saturating_sub(1), if count > 1 { len } else { 0 });
            return Ok(Self { offsets: Offsets { inner, segments, first: 0, len }, longest: len, stored: Some(stats) });
        }
        let Cuts { segments, first, end, longest } = cuts(on, offsets, items)?;
        if end > room {
            return Err(Error::OutputTooShort { needed: end, len: room });
        }
        Ok(Self::known(Offsets { inner, segments, first, len: end.saturating_sub(first) }, longest))
    }

    /// Offsets that the host knows to be sound.
    pub(super) fn known(offsets: Offsets<O::Raw>, longest: usize) -> Self {
        Self { offsets, longest, stored: None }
    }

    /// Whether only the device has checked them.
    pub(super) fn are_unread(&self) -> bool {
        self.stored.is_some()
    }

    /// The index after the last item of the last segment, if the host has needed it.
    pub(super) fn end(&self) -> usize {
        self.offsets.first + self.offsets.len
    }

    /// Runs the job that `job` makes of the offsets and the length of the longest segment.
    ///
    /// # Safety
    /// There is a segment, and the job's conditions hold. Its ranges are those of the offsets that it is given.
    #[track_caller]
    pub(super) unsafe fn run<P: Policy<Space = S>, J: Primitive<Output = ()> + OnGpuRemade>(
        &self,
        on: &P,
        job: impl Fn(Offsets<O::Raw>, usize) -> J + Plain,
    ) -> Result<()> {
        let whole = job(self.offsets, self.longest);
        // SAFETY: the caller's promise. The numbers are written, unless their check has stopped the call.
        unsafe {
            if const { may_be_unread::<P, O>() }
                && let Some(stats) = &self.stored
            {
                return on.run(Remade(whole, remaking(job, self.offsets, reachable(on, &stats.view())?.0)));
            }
            on.run(whole)
        }
    }
}

const fn may_be_unread<P: Policy, O: Readable>() -> bool {
    P::MAY_QUEUE && matches!(O::OFFSETS, OffsetKind::Unknown)
}

/// # Safety
/// The closure is only called while the numbers are live and have passed their check.
unsafe fn remaking<O: Plain, J>(
    job: impl Fn(Offsets<O>, usize) -> J + Plain,
    whole: Offsets<O>,
    stats: Memory<OffsetStats>,
) -> impl Fn() -> J + Plain {
    move || {
        // SAFETY: the caller's promise.
        let OffsetStats { first, last, longest, .. } = unsafe { stats.0.at(0).read() };
        // Lazy offsets may have fallen between two reads.
        let first = first.min(last);
        job(Offsets { first, len: last - first, ..whole }, longest.min(last - first))
    }
}

/// Checks `offsets` into `items`. A queue does not wait for that.
#[track_caller]
pub(super) fn check_offsets(
    on: &impl Policy,
    items: &impl Range,
    offsets: &impl Readable<Item: Integer>,
) -> Result<()> {
    Segments::of(on, offsets, (reachable(on, items)?.1, usize::MAX), false).map(drop)
}

/// The segments that `offsets` make of a range that goes as far as `items`. Offsets that are known are not read.
#[track_caller]
pub(super) fn cuts<O: Readable<Item: Integer>>(on: &impl Policy, offsets: &O, items: Extent) -> Result<Cuts> {
    let room = items.room();
    if const { matches!(O::OFFSETS, OffsetKind::Unknown) } {
        return read_cuts(on, offsets, room);
    }
    match O::cuts(offsets, items).expect("these offsets are known")? {
        cuts if cuts.end <= room => Ok(cuts),
        Cuts { end, .. } => {
            Err(Error::invalid_argument(format!("the last offset, {end}, is too large: the range has {room} items")))
        }
    }
}

#[track_caller]
fn read_cuts(on: &impl Policy, offsets: &impl Readable<Item: Integer>, room: usize) -> Result<Cuts> {
    let (_, len) = bounded(on, offsets)?;
    let survey = reduce(on, surveys(offsets, room), None, OffsetStats::then)?.unwrap_or(OffsetStats::EMPTY);
    OffsetStats::judge(room, usize::MAX)(survey).map_or(Ok(()), check_fault)?;
    Ok(Cuts { segments: len.saturating_sub(1), first: survey.first, end: survey.last, longest: survey.longest })
}

fn surveys(offsets: &impl Readable<Item: Integer>, room: usize) -> impl Readable<Item = OffsetStats> {
    WithPrevious(offsets.into_range()).enumerate().map(OffsetStats::of(room))
}

/// Whether offsets of this type give the same answers each time that they are read.
pub(super) const fn are_steady<O: Readable>() -> bool {
    O::CONTIGUOUS || !matches!(O::OFFSETS, OffsetKind::Unknown)
}

/// The offsets into `items` as an ordinary range, for an algorithm that reads them itself. Those of
/// [`chunks`](crate::chunks) get their end, and any others stay as they are.
pub fn spelled_out<I: Integer, O: Readable<Item = I> + Plain, R: Range>(
    offsets: O,
    items: &R,
) -> Result<impl Readable<Item = I> + Plain + use<I, O, R>> {
    fn at_most<I: Integer>(last: usize) -> impl Fn(I) -> I + Plain {
        move |offset| if Steps::as_index(offset) > last { Steps::from_index(last) } else { offset }
    }
    let (len, last) = match (O::OFFSETS, O::cuts(&offsets, R::raw_parts(items, Access::None)?.1)) {
        (OffsetKind::Even, Some(cuts)) => cuts.map(|cuts| (cuts.segments.saturating_add(1), cuts.end))?,
        _ => (offsets.try_len()?, usize::MAX),
    };
    Ok(offsets.take(len).map(at_most(last)))
}

/// The number of segments that `offsets` cut `items` into, and the indices that they cover.
#[track_caller]
pub fn survey(
    on: &impl Policy,
    items: &impl Range,
    offsets: &impl Readable<Item: Integer>,
) -> Result<(usize, std::ops::Range<usize>)> {
    let segments = Segments::of(on, offsets, (reachable(on, items)?.1, usize::MAX), true)?;
    Ok((segments.offsets.segments, segments.offsets.first..segments.end()))
}

/// The number of live indices of a range, if the policy can reach it.
#[track_caller]
pub fn room(on: &impl Policy, range: &impl Range) -> Result<usize> {
    Ok(reachable(on, range)?.1.room())
}

/// What some adjacent offsets are like.
#[derive(Clone, Copy)]
struct OffsetStats {
    first: usize,
    last: usize,
    longest: usize,
    /// The index of the first that is out of bounds, or `usize::MAX`.
    outside: usize,
    /// The index of the first that is less than the one before, or `usize::MAX`.
    falling: usize,
}

impl OffsetStats {
    const EMPTY: Self = Self { first: 0, last: 0, longest: 0, outside: usize::MAX, falling: usize::MAX };

    fn of<I: Integer>(room: usize) -> impl Fn((usize, (Option<I>, I))) -> Self + Plain {
        move |(i, (previous, offset))| {
            let offset = Steps::as_index(offset);
            let previous = previous.map_or(offset, Steps::as_index);
            let here_if = |flawed| if flawed { i } else { usize::MAX };
            Self {
                first: offset,
                last: offset,
                longest: offset.saturating_sub(previous),
                outside: here_if(offset > room || offset == usize::MAX),
                falling: here_if(offset < previous),
            }
        }
    }

    /// What is wrong with them, for an input and an output of so many items.
    #[inline]
    fn judge(items: usize, room: usize) -> impl Fn(Self) -> Option<Fault> + Plain {
        move |Self { last, outside, falling, .. }| {
            if outside != usize::MAX && outside <= falling {
                Some(Fault::new(KernelFault::OffsetOutside, outside, items))
            } else if falling != usize::MAX {
                Some(Fault::new(KernelFault::OffsetFalls, falling, items))
            } else {
                Fault::unless_fits(KernelFault::OutputTooShort, last, room)
            }
        }
    }

    #[inline]
    fn then(self, next: Self) -> Self {
        Self {
            first: self.first,
            last: next.last,
            longest: self.longest.max(next.longest),
            outside: self.outside.min(next.outside),
            falling: self.falling.min(next.falling),
        }
    }
}
