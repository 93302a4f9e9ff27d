//! The check of a range of offsets.

use super::*;
use crate::range::sealed::{Cuts, OffsetKind};
use crate::range::{IntoRange, Range, WithPrevious};
use scramjet_kernels::integer::Steps;
use scramjet_kernels::range::Offsets;

/// Offsets that were found not to fall, and to lie within some length. Lazy ones may answer otherwise later.
pub struct Segments<O> {
    /// One more than there are segments, unless there are none.
    pub(super) offsets: Offsets<O>,
    pub(super) longest: usize,
}

impl<Raw> Segments<Raw> {
    /// Checks `offsets` into a range that goes as far as `items`. The result is live while they stay borrowed.
    #[track_caller]
    pub(super) fn of<O: Readable<Item: Integer, Raw = Raw>>(
        on: &impl Policy,
        offsets: &O,
        items: Extent,
    ) -> Result<Self> {
        let (inner, _) = reachable(on, offsets)?;
        let Cuts { segments, first, end, longest } = cuts(on, offsets, items)?;
        Ok(Self { offsets: Offsets { inner, segments, first, len: end.saturating_sub(first) }, longest })
    }

    /// The index after the last item of the last segment.
    pub(super) fn end(&self) -> usize {
        self.offsets.first + self.offsets.len
    }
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
    let surveys = WithPrevious(offsets.into_range()).enumerate().map(OffsetStats::of(room));
    let survey = reduce(on, surveys, None, OffsetStats::then)?.unwrap_or(OffsetStats::EMPTY);
    let OffsetStats { first, last, longest, outside, falling } = survey;
    if outside != usize::MAX && outside <= falling {
        let limit = if room == usize::MAX { String::new() } else { format!(": the range has {room} items") };
        return Err(Error::invalid_argument(format!("the offset at index {outside} is negative or too large{limit}")));
    }
    if falling != usize::MAX {
        return Err(Error::invalid_argument(format!(
            "offsets must not fall, but the one at index {falling} is less than the one before it"
        )));
    }
    Ok(Cuts { segments: len.saturating_sub(1), first, end: last, longest })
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
    let segments = Segments::of(on, offsets, reachable(on, items)?.1)?;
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
