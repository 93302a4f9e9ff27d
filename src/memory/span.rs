//! What every view is made of. All of it can run in a kernel.

use crate::base::Place;
use crate::range::extent::{Extent, RangeError};
use crate::range::sealed::{Access, RawParts};
use crate::{Plain, Space};
use scramjet_kernels::range::{Address, Memory};
use std::fmt;
use std::ops::{Bound, RangeBounds};

/// The bytes that a GPU can load at once.
const WIDEST_LOAD: usize = 16;

/// Adjacent slots in one place. It borrows nothing: whoever holds it keeps the memory alive.
pub(crate) struct Span<T, S: Space> {
    first: Address<T>,
    len: usize,
    place: Place,
    /// By this field `kernels!()` knows a view of host memory, and refuses a GPU kernel that holds one.
    #[cfg(any(not(doc), show_seals))]
    _marker: S::Marker,
    #[cfg(all(doc, not(show_seals)))]
    _marker: std::marker::PhantomData<S>,
}

impl<T, S: Space> Span<T, S> {
    /// Foreign memory may be null where it takes no bytes, and a slice may not.
    pub fn new(first: *mut T, len: usize, place: Place) -> Self {
        let first = if first.is_null() { std::ptr::dangling_mut() } else { first };
        Self { first: Address::new(first), len, place, _marker: S::Marker::default() }
    }

    pub fn first(self) -> *mut T {
        self.first.at(0)
    }

    pub fn place(self) -> Place {
        self.place
    }

    pub fn len(self) -> usize {
        self.len
    }

    /// The same slots, which now count as being in this place.
    pub fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    /// The same slots, as those of any space.
    pub fn erased(self) -> Span<T, crate::Dynamic> {
        Span::new(self.first(), self.len, self.place)
    }

    #[track_caller]
    pub fn slice(self, bounds: impl RangeBounds<usize>) -> Self {
        let start = match bounds.start_bound() {
            Bound::Included(&start) => Some(start),
            Bound::Excluded(&before) => before.checked_add(1),
            Bound::Unbounded => Some(0),
        };
        let end = match bounds.end_bound() {
            Bound::Included(&last) => last.checked_add(1),
            Bound::Excluded(&end) => Some(end),
            Bound::Unbounded => Some(self.len),
        };
        let (Some(start), Some(end)) = (start, end) else { panic!("a bound of a slice is past `usize::MAX`") };
        let len = self.len;
        assert!(start <= end && end <= len, "the slice {start}..{end} is out of bounds: the len is {len}");
        Self { first: Address::new(self.first.at(start)), len: end - start, ..self }
    }

    /// The slots, for the calling code.
    ///
    /// # Panics
    /// If they are in another place.
    #[track_caller]
    #[inline]
    pub fn here(self) -> *mut [T] {
        if let Err(error) = self.check_place(Access::Here) {
            panic!("{error}. From the host, a vector's `get` reads one item, and its `set` writes one");
        }
        if const { align_of::<T>() >= WIDEST_LOAD } {
            // Told this, LLVM reads the fields of such an item in wide loads.
            // SAFETY: the slots are those of a vector or a slice, or of a view whose maker has promised it.
            unsafe { std::hint::assert_unchecked(self.first().is_aligned()) };
        }
        std::ptr::slice_from_raw_parts_mut(self.first(), self.len)
    }

    #[inline]
    fn check_place(self, access: Access) -> Result<(), RangeError> {
        let (code, is_there) = match access {
            Access::None => return Ok(()),
            Access::Here if S::IS_HOST => return Ok(()),
            Access::Here => (Place::here(), Place::here().code() == self.place.code()),
            Access::From(place) => (place, place.reaches(self.place)),
        };
        let is_anywhere = cfg!(feature = "cust") && self.place.code() == Place::ANY_DEVICE.code();
        if is_there || is_anywhere { Ok(()) } else { Err(RangeError::WrongPlace { data: self.place, code }) }
    }

    pub fn raw_parts(self, access: Access) -> RawParts<Memory<T>>
    where
        T: Plain,
    {
        self.check_place(access)?;
        Ok((Memory(self.first), Extent::of(self.len)))
    }

    /// `Debug` for a view. It shows no items, since they may be out of reach.
    pub fn describe(self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(name).field("len", &self.len).field("place", &self.place).finish_non_exhaustive()
    }
}

impl<T, S: Space> Clone for Span<T, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, S: Space> Copy for Span<T, S> {}

#[cfg(test)]
mod tests {
    use crate::{Sim, Vector};

    #[test]
    #[should_panic = "From the host, a vector's `get` reads one item, and its `set` writes one"]
    fn indexing_device_memory_on_the_host_names_the_fix() {
        _ = Vector::from_slice(&Sim::new(), &[7]).unwrap().view()[0];
    }
}
