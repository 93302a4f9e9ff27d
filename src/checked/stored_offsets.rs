//! Offsets that are stored with the result of their check.

use super::offsets::cuts;
use super::*;
use crate::range::sealed::{Cuts, OffsetKind, RawParts, impl_range};
use crate::range::{Input, IntoRange, Range, constant};
use crate::{Space, View};
use scramjet_kernels::integer::Steps;
use scramjet_kernels::range::Memory;
use std::any::type_name;

/// Offsets in the memory of a policy that have been checked once and cannot be changed.
///
/// `&offsets` is an input. The segmented algorithms, but for a top-k that sorts, make no pass to check it, and so do
/// not wait for one.
///
/// ```
/// # use scramjet::prelude::*;
/// use scramjet::{Offsets, for_each_segment};
///
/// // Row `i` has `i` items.
/// let rows = Offsets::from_sizes(&Par, 0..4u32)?;
/// let mut items = Vector::filled(&Par, rows.total(), 0)?;
/// for_each_segment(&Par, &rows, &mut items, |i, row| row.fill(i))?;
/// assert_eq!(items.to_vec()?, [1, 2, 2, 3, 3, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[derive(Debug)]
pub struct Offsets<I, S: Space> {
    offsets: Vector<I, S>,
    cuts: Cuts,
}

impl<I: Integer, S: Space> Offsets<I, S> {
    /// The offsets of segments that have these sizes, from 0 on. There is one more than there are sizes.
    ///
    /// The offsets have the type of the sizes. For another, pass a [`checked_cast`](Range::checked_cast) of them.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let offsets = scramjet::Offsets::from_sizes(&Par, &[3, 0, 4])?;
    /// assert_eq!(to_vec(&Par, &offsets)?, [0, 3, 3, 7]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`InvalidArgument`](Error::InvalidArgument) if a size is negative, or if the total is too large for the type.
    /// [`Unbounded`](Error::Unbounded) if no range gives a length.
    /// [`OutOfMemory`](Error::OutOfMemory) if there is no room for the offsets.
    #[track_caller]
    pub fn from_sizes(on: &impl Policy<Space = S>, sizes: impl Input<S, Item = I>) -> Result<Self> {
        let (on, sizes) = (&on.for_inner_jobs(), sizes.into_range());
        let terms = constant(Steps::from_index(0)).take(1).chain(sizes);
        let mut offsets = Vector::with_capacity(on, terms.try_len()?)?;
        scan::<false, I>(on, Flow::new(terms, offsets.spare()), None, capped_sum)?;
        // Only a total that has reached the cap can be wrong.
        if offsets.last()?.map(Steps::as_index) == Some(I::LAST_INDEX) {
            check_sizes(on, sizes)?;
        }
        Self::new(on, offsets)
    }

    /// Checks offsets that are stored already, such as the row offsets of a sparse matrix. They may start above 0.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let offsets = scramjet::Offsets::new(&Par, Vector::from_slice(&Par, &[0, 2, 3])?)?;
    /// let mut sums = [0; 2];
    /// segmented_reduce(&Par, &[5, 6, 7], &offsets, &mut sums, 0, op::plus)?;
    /// assert_eq!(sums, [11, 7]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`InvalidArgument`](Error::InvalidArgument) if an offset falls, is negative or is too large for a `usize`.
    #[track_caller]
    pub fn new(on: &impl Policy<Space = S>, offsets: Vector<I, S>) -> Result<Self> {
        Ok(Self { cuts: cuts(on, &offsets.view(), Extent::ENDLESS)?, offsets })
    }

    /// As [`new`](Self::new) with no check, for the Python package. It is not part of the API.
    ///
    /// # Safety
    /// There are offsets, they never fall, and they go from 0 to `end`.
    #[doc(hidden)]
    pub unsafe fn __unchecked(offsets: Vector<I, S>, end: usize) -> Self {
        Self { cuts: Cuts { segments: offsets.len() - 1, first: 0, end, longest: end }, offsets }
    }

    /// The number of segments, which is one less than that of the offsets, if there are any.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(scramjet::Offsets::from_sizes(&Par, &[3, 0, 4])?.segments(), 3);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn segments(&self) -> usize {
        self.cuts.segments
    }

    /// The last offset, which is the sum of the sizes: the length that a range needs to hold all segments.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(scramjet::Offsets::from_sizes(&Par, &[3, 0, 4])?.total(), 7);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn total(&self) -> usize {
        self.cuts.end
    }

    /// The offsets as plain items, for a closure to index. An algorithm that gets this view checks it again.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let offsets = scramjet::Offsets::from_sizes(&Par, &[3, 0, 4])?;
    /// let at = offsets.view();
    /// assert_eq!(to_vec(&Par, tabulated(3, move |i| at[i + 1] - at[i]))?, [3, 0, 4]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn view(&self) -> View<'_, I, S> {
        self.offsets.view()
    }

    /// The vector that holds the offsets.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(scramjet::Offsets::from_sizes(&Par, &[3, 4])?.into_vector().to_vec()?, [0, 3, 7]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn into_vector(self) -> Vector<I, S> {
        self.offsets
    }
}

/// The sum, or the largest index of the type if the sum is larger or a term is negative.
fn capped_sum<I: Integer>(a: I, b: I) -> I {
    Steps::from_index(Steps::as_index(a).saturating_add(Steps::as_index(b)).min(I::LAST_INDEX))
}

/// That no size is negative, and that their type can hold their total.
#[track_caller]
fn check_sizes<I: Integer>(on: &impl Policy, sizes: impl Readable<Item = I>) -> Result<()> {
    /// The total, and the index of the first negative size or else `usize::MAX`.
    type Survey = (usize, usize);
    fn of<I: Integer>((i, size): (usize, I)) -> Survey {
        (Steps::as_index(size), if Steps::sign_and_bits(size).0 { i } else { usize::MAX })
    }
    #[inline]
    fn both(a: Survey, b: Survey) -> Survey {
        (a.0.saturating_add(b.0), a.1.min(b.1))
    }
    let reason = match reduce(on, sizes.enumerate().map(of), None, both)?.unwrap_or((0, usize::MAX)) {
        (usize::MAX, usize::MAX) => "the sum of the sizes is too large for a `usize`".into(),
        (total, usize::MAX) if total <= I::LAST_INDEX => return Ok(()),
        (total, usize::MAX) => {
            let name = type_name::<I>();
            format!("the sum of the sizes, {total}, is too large for `{name}`: widen them with `checked_cast`")
        }
        (_, negative) => format!("the size at index {negative} is negative"),
    };
    Err(Error::invalid_argument(reason))
}

/// The range that a borrow of [`Offsets`] turns into.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct CheckedOffsets<'a, I, S: Space> {
    offsets: View<'a, I, S>,
    cuts: Cuts,
}

impl<'a, I: Integer, S: Space> IntoRange for &'a Offsets<I, S> {
    type Item = I;
    type Range = CheckedOffsets<'a, I, S>;

    fn into_range(self) -> Self::Range {
        CheckedOffsets { offsets: self.view(), cuts: self.cuts }
    }
}

// SAFETY: the items are the view's. Nothing has been able to write them since the cuts were read from them.
impl_range! {
    unsafe impl[I: Integer, S: Space] CheckedOffsets<'_, I, S> {
        type Item = I;
        type Raw = Memory<I>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Memory<I>> {
            ToRaw::raw_parts(&range.offsets, access)
        }
    }
    impl Readable {
        const CONTIGUOUS: bool = true;

        fn first_item(raw: Memory<I>) -> Option<*const I> {
            Some(raw.0.at(0))
        }

        const OFFSETS: OffsetKind = OffsetKind::Checked;

        fn cuts(range: &Self, _: Extent) -> Option<Result<Cuts, RangeError>> {
            Some(Ok(range.cuts))
        }
    }
    impl In<S> {}
}
