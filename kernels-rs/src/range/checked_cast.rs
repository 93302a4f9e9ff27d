//! Integers that are read or written as another type.

use super::{Memory, Raw, Read, Write};
use crate::integer::{self, Integer};
use crate::origin::Origin;
use crate::thread::{Footprint, Share};
use core::any::type_name;
use core::marker::PhantomData;

/// The integers of the inner range as `J`. One that does not fit, on the way out or on the way in, panics.
#[derive(Clone, Copy)]
pub struct CheckedCast<R, J> {
    inner: R,
    origin: Origin,
    outer: PhantomData<J>,
}

impl<R, J> CheckedCast<R, J> {
    /// `origin` is the call that asked for the cast.
    pub fn new(inner: R, origin: Origin) -> Self {
        Self { inner, origin, outer: PhantomData }
    }

    #[inline]
    fn cast<To: Integer>(&self, from: impl Integer) -> To {
        integer::exactly(from).unwrap_or_else(|| self.origin.does_not_fit(type_name::<To>()))
    }
}

// SAFETY: the footprint includes the item and those of the inner range.
unsafe impl<R: Raw, J: Integer> Raw for CheckedCast<R, J> {
    type Item = J;
    const FOOTPRINT: Footprint = R::FOOTPRINT.and(Footprint::computed::<J>());
    forward_columns!(inner);
}

impl<R: Read<Item: Integer>, J: Integer> Read for CheckedCast<R, J> {
    forward_fetch!(inner: R);

    #[inline]
    unsafe fn get(&self, i: usize) -> J {
        // SAFETY: the indices are the inner range's.
        self.cast(unsafe { self.inner.get(i) })
    }

    #[inline]
    unsafe fn item(&self, fetched: &R::Fetched, share: Share, k: usize) -> J {
        // SAFETY: as in `get`.
        self.cast(unsafe { self.inner.item(fetched, share, k) })
    }
}

impl<W: Write<Item: Integer>, J: Integer> Write for CheckedCast<W, J> {
    type Mirror = Memory<J>;

    #[inline]
    unsafe fn write<const CONTENDED: bool>(&self, i: usize, item: J) {
        // SAFETY: the indices are the inner range's.
        unsafe { self.inner.write::<CONTENDED>(i, self.cast(item)) }
    }

    #[inline]
    unsafe fn store(&self, share: Share, item: impl Fn(usize) -> J) {
        // SAFETY: as in `write`.
        unsafe { self.inner.store(share, |k| self.cast(item(k))) }
    }
}
