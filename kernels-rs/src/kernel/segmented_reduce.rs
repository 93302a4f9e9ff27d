//! An ordered fold of each segment, with the work shared evenly whatever their lengths.
//!
//! Each item and each segment is one unit of work, and each warp takes one stretch of units. It folds the segments that
//! start there. A segment that is much longer than a stretch is cut where stretches end, and a second kernel folds its
//! parts.

use super::Tuning;
use super::spans::{self, TEAM, fold_spans, segment_at};
use super::tuning::resident;
use crate::entry::Kernel;
use crate::integer::Integer;
use crate::range::{Memory, Offsets, Read, Write};
use crate::thread::{self, Flagged, LANES, Shape, Share, intrinsics, lane};
use crate::{Operator, Plain};

tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 128, resident_blocks: 3 });

/// Warps launched for each one that can be resident, so that multiprocessors finish together.
const WAVES: usize = 4;
/// A warp takes so many steps in less time than a second launch would take.
const UNCUT_STEPS: usize = 8;

/// The first part of a long segment.
#[derive(Clone, Copy)]
pub struct FirstPart<T> {
    segment: usize,
    /// How many of the next stretches have a part of it.
    later_parts: usize,
    /// It includes the initial value.
    fold: T,
}

/// What the stretches leave of long segments. Each has a slot in both columns.
#[derive(Clone, Copy)]
pub struct Parts<T: Copy> {
    /// The number of stretches.
    pub len: usize,
    /// Whether any segment is cut. If not, the columns are not used.
    pub are_kept: bool,
    /// The part of a segment that starts in the stretch.
    pub first: Memory<Flagged<FirstPart<T>>>,
    /// The fold of the part of one that comes into it.
    pub later: Memory<Flagged<T>>,
}

impl<T: Copy> Parts<T> {
    /// The scratch for one stretch.
    pub const BYTES: usize = size_of::<Flagged<FirstPart<T>>>() + size_of::<Flagged<T>>();
}

/// Writes a slot with its padding, which the next kernel loads too.
///
/// # Safety
/// As for [`Write::put`].
#[inline]
unsafe fn put_whole<T: Plain>(slots: Memory<T>, i: usize, item: T) {
    // SAFETY: the caller's promise.
    unsafe { slots.store(Share::alone(Shape { width: 1, rounds: 1 }, i), |_| item) }
}

/// Writes the fold of each segment that is not [cut](Self::is_cut), and leaves the parts of the others.
#[derive(Clone, Copy)]
pub struct FoldSegments<O, R: Read, W, F, T> {
    /// The segments. If they change their answers, a slot may be skipped or written twice.
    pub offsets: Offsets<O>,
    /// Their items.
    pub input: R,
    /// It has a slot for each segment.
    pub output: W,
    /// What each fold starts with.
    pub init: R::Item,
    /// The operator.
    pub op: F,
    /// The units in a stretch, from [`stretch`](Self::stretch).
    pub stretch: usize,
    /// Scratch for as many stretches as cover the units, unless no segment is cut. The grid has a warp for each.
    pub parts: Parts<R::Item>,
    /// The tuning.
    pub tuning: T,
}

impl<O: Read<Item: Integer>, R: Read, W: Write<Item = R::Item>, F: Operator<R::Item>, T: Tuning>
    FoldSegments<O, R, W, F, T>
{
    /// The fewest units in a stretch: what a warp folds in one step.
    pub const SHORTEST: usize = LANES * spans::run::<T>(R::FOOTPRINT).width;

    /// The most units in a stretch.
    pub const LONGEST: usize = spans::LONGEST;

    /// Whether a segment of this length is cut where stretches end.
    #[inline]
    pub fn is_cut(len: usize, stretch: usize) -> bool {
        len > (2 * stretch).clamp(UNCUT_STEPS * Self::SHORTEST, Self::LONGEST)
    }

    /// The most stretches that are of use on a device. If the segments `are_even`, all take equally long.
    #[inline]
    pub fn most_stretches(multiprocessors: usize, are_even: bool) -> usize {
        multiprocessors * T::PARAMETERS.resident_blocks * T::WARPS * if are_even { 1 } else { WAVES }
    }

    /// The length of a stretch, if there should be no more than `most` of them.
    #[inline]
    pub fn stretch(units: usize, most: usize) -> usize {
        units.div_ceil(most.max(1)).clamp(1, spans::LONGEST).next_multiple_of(Self::SHORTEST)
    }
}

// SAFETY: it uses no shared memory.
unsafe impl<O: Read<Item: Integer>, R: Read, W: Write<Item = R::Item>, F: Operator<R::Item>, T: Tuning> Kernel
    for FoldSegments<O, R, W, F, T>
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(2 * R::FOOTPRINT.largest);

    #[inline]
    unsafe fn run(&self) {
        let (Self { offsets, stretch, .. }, warp) = (*self, intrinsics::block() as usize * T::WARPS + thread::warp());
        if warp >= self.parts.len {
            return;
        }
        let (from, to) = (warp * stretch, (warp + 1) * stretch);
        // SAFETY: the whole warp takes each turn. Spans end at the length, and are not too long. One lane
        // writes each of the stretch's slots, and writes to the output allow for others.
        unsafe {
            let first = segment_at::<true>(&offsets, from);
            // Adjacent segments go to different teams, so that all have work if there are few.
            let mut segment = first + lane() % TEAM * (LANES / TEAM) + lane() / TEAM;
            loop {
                let is_live = segment < offsets.segments;
                let (start, end) = if is_live { (offsets.start(segment), offsets.start(segment + 1)) } else { (0, 0) };
                let is_near = is_live && start + segment < to;
                let is_long = self.parts.are_kept & Self::is_cut(end.saturating_sub(start), stretch);
                let starts_here = is_near && start + segment >= from;
                let span = match is_long {
                    true if is_near => start.max(from.saturating_sub(segment))..end.min(to - segment),
                    false if starts_here => start..end.min(start + spans::LONGEST),
                    _ => 0..0,
                };
                let mut fold = fold_spans::<R, T>(&self.input, offsets.len, span, self.op);
                let [is_long, is_near, starts_here] =
                    [is_long, is_near, starts_here].map(|flag| intrinsics::opaque_flag(flag));
                if segment == first && self.parts.are_kept {
                    put_whole(
                        self.parts.later,
                        warp,
                        Flagged::from_parts(fold.is_kept() && !starts_here, fold.value()),
                    );
                }
                if starts_here {
                    fold = Flagged::new(true, self.init).join(fold, self.op);
                    if !is_long {
                        self.output.write::<true>(segment, fold.value().assume_init());
                    }
                }
                // A long segment is the last that starts in its stretch.
                let long = intrinsics::ballot(intrinsics::opaque_flag(starts_here && is_long));
                if long | intrinsics::ballot(!is_near) != 0 {
                    if lane() == long.trailing_zeros() as usize % LANES && self.parts.are_kept {
                        let part =
                            |fold| FirstPart { segment, later_parts: (end - 1 + segment) / stretch - warp, fold };
                        put_whole(self.parts.first, warp, Flagged::from_parts(long != 0, fold.value()).map(part));
                    }
                    return;
                }
                segment += LANES;
            }
        }
    }
}

/// Writes the fold of each long segment. The grid has a thread for each stretch.
#[derive(Clone, Copy)]
pub struct FoldParts<I: Copy, W, F, T> {
    /// As [`FoldSegments`] has left them.
    pub parts: Parts<I>,
    /// The same output.
    pub output: W,
    /// The same operator.
    pub op: F,
    /// The tuning.
    pub tuning: T,
}

// SAFETY: it uses no shared memory.
unsafe impl<W: Write, F: Operator<W::Item>, T: Tuning> Kernel for FoldParts<W::Item, W, F, T> {
    const THREADS: usize = T::THREADS;

    #[inline]
    unsafe fn run(&self) {
        let (Parts { len, first, later, .. }, own) =
            (self.parts, intrinsics::block() as usize * T::THREADS + thread::index());
        let join = |a: Flagged<W::Item>, b| a.join(b, self.op);
        // SAFETY: the whole warp is here, and every slot has been written. Writes to the output allow for others.
        unsafe {
            let part = if own < len { first.get(own) } else { Flagged::none() };
            let span =
                part.kept().map_or(0..0, |part| own + 1..len.min(own + 1 + part.later_parts.min(spans::LONGEST)));
            let rest = fold_spans::<_, T>(&later, len, span, join).kept().unwrap_or(Flagged::none());
            if let Some(part) = Flagged::from_parts(intrinsics::opaque_flag(part.is_kept()), part.value()).kept() {
                let fold = join(Flagged::new(true, part.fold), rest);
                self.output.write::<true>(part.segment, fold.value().assume_init());
            }
        }
    }
}
