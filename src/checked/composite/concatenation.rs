//! The ranges that a closure makes of some items, as one range.

use crate::backend::Tuned;
use crate::checked::judged::try_each;
use crate::checked::shortened::stored_len;
use crate::checked::*;
use crate::primitive::{Scan, Shortened};
use crate::range::sealed::{RawParts, impl_range};
use crate::{ScalarView, Space};
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use scramjet_kernels::fault::Fault;
use scramjet_kernels::kernel::scan::ForLookups;
use scramjet_kernels::range::lengths::{self, ENDLESS, ILL_FORMED, TOO_LONG};
use scramjet_kernels::range::{Address, Chain, Concatenated, Constant, Counting, Directory, Flagged, Header};
use scramjet_kernels::range::{Late, Map, Memory, Offsets, Read, StoredLen, Zip};

const MOST: usize = TOO_LONG - 1;

/// A GPU searches the directory for each item, and a CPU once for a chunk.
const ON_A_DEVICE: Spacing = Spacing { items: 5, ranges: 0 };
const ON_THE_HOST: Spacing = Spacing { items: 10, ranges: 5 };
/// The threads of a device among which the entries are shared out.
const MOST_SEARCHERS: usize = 1 << 16;
/// A block of [`ForLookups`] has shared memory for ranges of this size, on any GPU.
const LARGEST_LOOKED_UP: usize = 40;

/// Logarithms of how far apart two entries of the directory are.
#[derive(Clone, Copy)]
struct Spacing {
    /// Of the fewest items between them.
    items: u32,
    /// Of the ranges between them, on average and within a factor of two.
    ranges: u32,
}

/// Stored ranges, and where each ends. Only the policy's memory says how many of them there are, and how many items.
pub struct Concatenation<R: ToRaw, S: Space> {
    /// These three have no items in the host's eyes.
    ends: Vector<usize, S>,
    ranges: Vector<MaybeUninit<R::Raw>, S>,
    entries: Vector<usize, S>,
    header: Vector<Header, S>,
    /// The ranges are `Copy`, so what they borrow is borrowed for as long as their type is in use.
    borrows: PhantomData<R>,
}

/// A [`Concatenation`] whose numbers the host has read. A borrow of it is the range of all items.
pub struct Measured<R: ToRaw, S: Space>(Concatenation<R, S>, Header);

type Ends = Chain<Constant<usize>, Memory<usize>>;

impl<R: Readable + Plain, S: Space> Concatenation<R, S> {
    /// Calls `f` once for each item that is kept.
    #[track_caller]
    pub fn new<T: Plain>(
        on: &impl Policy<Space = S>,
        (rows, count): (impl Readable<Item = Flagged<T>>, Count),
        f: impl Fn(T) -> R + Plain,
    ) -> Result<Self> {
        let (on, (rows, len), count) = (&on.for_inner_jobs(), bounded(on, &rows)?, stored_len(on, count)?);
        let (ends, ranges) = (Vector::with_capacity(on, len)?, Vector::with_capacity(on, len)?);
        let (spacing, searchers) = if on.place().is_host() { (ON_THE_HOST, 1) } else { (ON_A_DEVICE, MOST_SEARCHERS) };
        let most_entries = (len.saturating_mul(2) >> spacing.ranges).saturating_add(3);
        let (entries, header) = (Vector::with_capacity(on, most_entries)?, Vector::with_capacity(on, 1)?);
        let mut all = Self { ends, ranges, entries, header, borrows: PhantomData };
        let (raw, mut slot) = (all.raw(Access::From(on.place()))?, all.header.spare());
        let (header, output) = (reachable(on, &slot)?.0.0, Zip((raw.directory.offsets.inner.back, raw.ranges)));
        let searchers = searchers.min(most_entries);
        let scan =
            Scan::<_, _, _, _, false> { len, input: Map(rows, measured(f)), output, init: None, op: lengths::add };
        // SAFETY: each row has its slots. The second job reads those that the first has written, and writes the header.
        unsafe {
            if const { size_of::<R::Raw>() <= LARGEST_LOOKED_UP } {
                on.run(Tuned(Shortened(scan, count), ForLookups))?;
            } else {
                on.run(Shortened(scan, count))?;
            }
            let index = Index { directory: raw.directory, header, count, spacing, searchers };
            try_each(on, searchers, Map(Counting(0), index.closure()))?;
            Writable::commit(&mut slot, 1);
        }
        Ok(all)
    }

    /// Waits to learn the numbers.
    pub fn measured(self) -> Result<Measured<R, S>> {
        let header = self.header.first()?.expect("the header has been written");
        Ok(Measured(self, header))
    }

    /// The number of items.
    pub fn count(&self) -> Count<'_> {
        // SAFETY: a header starts with that number.
        Some(unsafe { ScalarView(self.header.view()).first_field() }.erased())
    }

    /// The memory, with as many ranges as there can be, and none of the other numbers yet.
    fn raw(&self, access: Access) -> Result<Concatenated<Ends, R::Raw>, RangeError> {
        let inner = Chain { front: Constant(0), back: self.ends.slots().raw_parts(access)?.0, split: 1 };
        let offsets = Offsets { inner, segments: self.ends.capacity(), first: 0, len: 0 };
        let directory = Directory { offsets, entries: self.entries.slots().raw_parts(access)?.0.0, shift: 0 };
        Ok(Concatenated { directory, ranges: self.ranges.slots().raw_parts(access)?.0 })
    }
}

/// What finishes a concatenation once its ranges are stored.
#[derive(Clone, Copy)]
struct Index {
    directory: Directory<Ends>,
    header: Address<Header>,
    count: StoredLen,
    spacing: Spacing,
    searchers: usize,
}

impl Index {
    /// Writes a searcher's share of the entries, of which there are at most two for each spacing of ranges, and three
    /// more. The first searcher also writes the header, or gives the fault.
    ///
    /// # Safety
    /// The closure is called once for each searcher, while the memory is live and the ends within the count are
    /// written.
    #[inline]
    unsafe fn closure(self) -> impl Fn(usize) -> Option<Fault> + Plain {
        // SAFETY: the caller's promise, and each entry is one searcher's.
        move |searcher| unsafe {
            let Directory { offsets, entries, .. } = self.directory;
            let segments = self.count.within(offsets.segments);
            let len = offsets.inner.get(segments);
            if len > MOST {
                return (searcher == 0).then(|| lengths::fault(len, MOST));
            }
            let shift = ((len | 1).ilog2() + self.spacing.ranges).saturating_sub((segments | 1).ilog2());
            let shift = shift.clamp(self.spacing.items, usize::BITS - 1);
            if searcher == 0 {
                self.header.at(0).write(Header { len, segments, shift: shift as usize });
            }
            let (offsets, mut entry) = (Offsets { segments, len, ..offsets }, searcher);
            while len > 0 && entry <= ((len - 1) >> shift) + 1 {
                entries.at(entry).write(offsets.find_if_even(entry.saturating_mul(1 << shift)));
                entry += self.searchers;
            }
            None
        }
    }
}

/// The length and the raw form of the range of an item.
pub(in crate::checked) fn measured<T: Plain, R: Readable>(
    f: impl Fn(T) -> R + Plain,
) -> impl Fn(Flagged<T>) -> (usize, MaybeUninit<R::Raw>) + Plain {
    move |item| match item.kept().map(|item| R::raw_parts(&f(item), Access::Here)) {
        None => (0, MaybeUninit::zeroed()),
        Some(Ok((raw, extent))) => (extent.len().map_or(ENDLESS, |len| len.min(TOO_LONG)), MaybeUninit::new(raw)),
        Some(Err(RangeError::TooLong)) => (TOO_LONG, MaybeUninit::zeroed()),
        Some(Err(_)) => (ILL_FORMED, MaybeUninit::zeroed()),
    }
}

// SAFETY: each segment is as long as its range, which was checked in the place where the vectors are.
impl_range! {
    unsafe impl[R: Readable + Plain, S: Space] &Measured<R, S> {
        type Item = R::Item;
        type Raw = Concatenated<Ends, R::Raw>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            Ok((range.0.raw(access)?.with(range.1), Extent::of(range.1.len)))
        }
    }
    impl Readable {}
}

// SAFETY: as for a `Measured`. The rows past the last item are dropped.
impl_range! {
    unsafe impl[R: Readable + Plain, S: Space] &Concatenation<R, S> {
        type Item = Flagged<R::Item>;
        type Raw = Late<(Address<Header>, Concatenated<Ends, R::Raw>)>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (Memory(header), _) = ToRaw::raw_parts(&range.header.view(), access)?;
            Ok((Late((header, range.raw(access)?)), Extent::of(MOST)))
        }
    }
    impl Readable {}
}
