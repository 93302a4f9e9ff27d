//! The ranges that a closure makes of some items, as one range.

use crate::checked::*;
use crate::primitive::ForEach;
use crate::range::sealed::{RawParts, impl_range};
use crate::{Space, zip};
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use scramjet_kernels::range::{Chain, Concatenated, Constant, Directory, Flagged, Memory, Offsets};

/// Sums of lengths from here on stand for errors. Of two errors, the larger is reported.
const TOO_LONG: usize = usize::MAX - 2;
const ENDLESS: usize = usize::MAX - 1;
const ILL_FORMED: usize = usize::MAX;

/// The fewest items between two entries of the directory. A GPU searches for each item, and a CPU once for a chunk.
const CLOSEST_ON_A_DEVICE: usize = 32;
const CLOSEST_ON_THE_HOST: usize = 1024;

/// Stored ranges, and where each ends. A borrow of it is the range of all their items.
pub struct Concatenation<R: ToRaw, S: Space> {
    ends: Vector<usize, S>,
    ranges: Vector<MaybeUninit<R::Raw>, S>,
    entries: Vector<usize, S>,
    shift: u32,
    len: usize,
    /// The ranges are `Copy`, so what they borrow is borrowed for as long as their type is in use.
    borrows: PhantomData<R>,
}

type Ends = Chain<Constant<usize>, Memory<usize>>;

impl<R: Readable + Plain, S: Space> Concatenation<R, S> {
    /// Calls `f` once for each item that is kept.
    pub fn new<T: Plain>(
        on: &impl Policy<Space = S>,
        items: impl Readable<Item = Flagged<T>>,
        f: impl Fn(T) -> R + Plain,
    ) -> Result<Self> {
        let (on, count) = (&on.for_inner_jobs(), items.try_len()?);
        let (mut ends, mut ranges) = (Vector::with_capacity(on, count)?, Vector::with_capacity(on, count)?);
        let flow = Flow::new(items, zip((ends.spare(), ranges.spare()))).map(measured(f));
        scan_with_payloads::<false, _, _, _>(on, flow, None, add_lengths)?;
        let len = checked_total(to_vec(on, ends.slice(count.saturating_sub(1)..))?.pop().unwrap_or(0))?;

        let closest = if on.place() == Place::HOST { CLOSEST_ON_THE_HOST } else { CLOSEST_ON_A_DEVICE };
        let shift = (len / count.max(1)).max(closest).ilog2();
        let mut all = Self { ends, ranges, entries: Vector::with_capacity(on, 0)?, shift, len, borrows: PhantomData };
        if len > 0 {
            // SAFETY: the offsets are stored, and outlive the job. It writes each slot of the entries.
            unsafe {
                let (input, len) = all.offsets(Access::From(on.place()))?.sampled(1 << shift);
                all.entries = Vector::with_capacity(on, len)?;
                let mut slots = all.entries.spare();
                on.run(ForEach { len, input, output: reachable(on, &slots)?.0 })?;
                Writable::commit(&mut slots, len);
            }
        }
        Ok(all)
    }

    fn offsets(&self, access: Access) -> Result<Offsets<Ends>, RangeError> {
        let inner = Chain { front: Constant(0), back: ToRaw::raw_parts(&self.ends.view(), access)?.0, split: 1 };
        Ok(Offsets { inner, segments: self.ends.len(), first: 0, len: self.len })
    }
}

/// The length and the raw form of the range of an item.
fn measured<T: Plain, R: Readable>(
    f: impl Fn(T) -> R + Plain,
) -> impl Fn(Flagged<T>) -> (usize, MaybeUninit<R::Raw>) + Plain {
    move |item| match item.kept().map(|item| R::raw_parts(&f(item), Access::Here)) {
        None => (0, MaybeUninit::zeroed()),
        Some(Ok((raw, extent))) => (extent.len().map_or(ENDLESS, |len| len.min(TOO_LONG)), MaybeUninit::new(raw)),
        Some(Err(RangeError::TooLong)) => (TOO_LONG, MaybeUninit::zeroed()),
        Some(Err(_)) => (ILL_FORMED, MaybeUninit::zeroed()),
    }
}

#[inline]
fn add_lengths(a: usize, b: usize) -> usize {
    a.saturating_add(b).min(TOO_LONG).max(a).max(b)
}

fn checked_total(total: usize) -> Result<usize> {
    let reason = match total {
        TOO_LONG => "`flat_map` or `join` gives more items than a `usize` can count",
        ENDLESS => "the closure of `flat_map` gave a range that has no end: give it one with `take(n)`",
        ILL_FORMED => {
            "the closure of `flat_map` gave a zip of different lengths, a step of 0, the reverse of a range with no \
             end, or a view of memory that the policy cannot reach"
        }
        _ => return Ok(total),
    };
    Err(Error::invalid_argument(reason))
}

// SAFETY: each segment is as long as its range, which was checked in the place where the vectors are.
impl_range! {
    unsafe impl[R: Readable + Plain, S: Space] &Concatenation<R, S> {
        type Item = R::Item;
        type Raw = Concatenated<Ends, R::Raw>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (Memory(entries), _) = ToRaw::raw_parts(&range.entries.view(), access)?;
            let (ranges, _) = ToRaw::raw_parts(&range.ranges.view(), access)?;
            let directory = Directory { offsets: range.offsets(access)?, entries, shift: range.shift };
            Ok((Concatenated { directory, ranges }, Extent::of(range.len)))
        }
    }
    impl Readable {}
}
