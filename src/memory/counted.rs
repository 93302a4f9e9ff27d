//! Items whose number stays in the memory of a policy.

use super::span::Span;
use super::{ScalarView, Vector, View};
use crate::base::Place;
use crate::range::extent::{Extent, RangeError};
use crate::range::sealed::{Access, RawParts, impl_range};
use crate::{Plain, Policy, Result, Space};
use scramjet_kernels::range::{Flagged, Late, Memory, StoredLen};
use std::fmt;

/// A vector whose length only the device knows. The host knows its capacity, which does not change.
///
/// [`collect_into`](crate::iter::Iter::collect_into) fills one, and a chain can start from one. The functions of
/// [`counted`](crate::counted) sort, scan and merge them. Under a [`Queued`](crate::Queued) policy none of that waits.
///
/// A call that fails while it fills one may leave its items lost. Reading them is then an error until it is filled again.
///
/// ```
/// # use scramjet::prelude::*;
/// # use scramjet::Counted;
/// let on = Par.queued()?;
/// let (mut odd, mut squares) = (Counted::with_capacity(&on, 10)?, Counted::with_capacity(&on, 10)?);
/// on.iter(0..7).filter(|x| x % 2 == 1).collect_into(&mut odd)?;
/// on.iter(&odd).map(|x| x * x).collect_into(&mut squares)?;
/// assert_eq!(squares.to_vec()?, [1, 9, 25]);
/// # Ok::<(), scramjet::Error>(())
/// ```
pub struct Counted<T, S: Space> {
    /// It has no items in the host's eyes.
    pub(crate) slots: Vector<T, S>,
    /// One item, which says how many slots have been written; or none, if that is lost.
    pub(crate) count: Vector<usize, S>,
}

impl<T: Plain, S: Space> Counted<T, S> {
    /// The number of items that there is room for.
    pub fn capacity(&self) -> usize {
        self.slots.capacity()
    }

    /// The number of items, for closures.
    pub fn count(&self) -> ScalarView<'_, usize, S> {
        let slot = self.count.slots();
        // SAFETY: the slot is borrowed. If it has no item, it is in a place where nothing runs.
        ScalarView(unsafe { View::new(if self.count.is_empty() { slot.at(Place::LOST) } else { slot }) })
    }

    /// The number of items, after the work so far of the policy that made the vector.
    pub fn len(&self) -> Result<usize> {
        self.count.first()?.ok_or_else(Place::lost)
    }

    /// Whether there are no items. It waits as [`len`](Self::len) does.
    pub fn is_empty(&self) -> Result<bool> {
        Ok(self.len()? == 0)
    }

    /// The items, as a range that any algorithm can read. It waits as [`len`](Self::len) does.
    pub fn view(&self) -> Result<View<'_, T, S>> {
        let slots = self.slots.slots();
        // SAFETY: that many slots have been written, and are borrowed.
        Ok(unsafe { View::new(slots.slice(..self.len()?)) })
    }

    /// A copy of the items on the host.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        // SAFETY: that many slots have been written.
        unsafe { self.slots.download(0, self.len()?) }
    }

    /// An ordinary vector of the items, with no copy. It waits as [`len`](Self::len) does.
    pub fn into_vector(mut self) -> Result<Vector<T, S>> {
        self.slots.len = self.len()?;
        Ok(self.slots)
    }

    /// As [`Vector::hand_to`].
    #[track_caller]
    pub fn hand_to(&mut self, on: &impl Policy<Space = S>) -> Result<()> {
        // In this order, a count that arrives always vouches for slots that have.
        self.slots.hand_to(on).and_then(|()| self.count.hand_to(on))
    }

    /// A row for each slot, of which those past the count are dropped.
    pub(crate) fn rows(&self) -> CountedRows<'_, T, S> {
        CountedRows { slots: self.slots.slots(), count: self.count() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct CountedRows<'a, T, S: Space> {
    slots: Span<T, S>,
    count: ScalarView<'a, usize, S>,
}

impl<S: Space> ScalarView<'_, usize, S> {
    /// This number as the length of a job.
    pub(crate) fn stored_len(self, access: Access) -> Result<StoredLen, RangeError> {
        Ok(StoredLen(self.0.span.raw_parts(access)?.0.0))
    }
}

// SAFETY: the slots below the count hold items, and are borrowed as the count is.
impl_range! {
    unsafe impl[T: Plain, S: Space] CountedRows<'_, T, S> {
        type Item = Flagged<T>;
        type Raw = Late<(Memory<T>, StoredLen)>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let count = range.count.stored_len(access)?;
            Ok((Late((range.slots.raw_parts(access)?.0, count)), Extent::of(range.slots.len())))
        }
    }
    impl Readable {}
}

impl<T, S: Space> fmt::Debug for Counted<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Counted").field("count", &self.count).finish_non_exhaustive()
    }
}
