//! A function applied to what is written.

use super::sealed::{Access, In, RawParts, ToRaw, Writable};
use super::{Range, raw};
use crate::Plain;
use std::fmt;
use std::marker::PhantomData;

/// The range that [`Range::map_write`] gives.
#[must_use = "ranges are lazy"]
pub struct MapWrite<R, F, U> {
    pub(super) inner: R,
    pub(super) f: F,
    pub(super) written: PhantomData<U>,
}

impl<R: fmt::Debug, F, U> fmt::Debug for MapWrite<R, F, U> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MapWrite").field("inner", &self.inner).finish_non_exhaustive()
    }
}

impl<R: Range, U: Plain, F: Fn(U) -> R::Item + Plain> Range for MapWrite<R, F, U> {
    type Item = U;
}

impl<R: Range, U: Plain, F: Fn(U) -> R::Item + Plain> ToRaw for MapWrite<R, F, U> {
    type Raw = raw::MapWrite<R::Raw, F, U>;
    const GROWS: bool = R::GROWS;

    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
        let (inner, extent) = R::raw_parts(&range.inner, access)?;
        Ok((raw::MapWrite::new(inner, range.f), extent))
    }
}

impl<R: Writable, U: Plain, F: Fn(U) -> R::Item + Plain> Writable for MapWrite<R, F, U> {
    unsafe fn commit(range: &mut Self, n: usize) {
        // SAFETY: the slots are the same.
        unsafe { R::commit(&mut range.inner, n) }
    }
}

impl<S, R: In<S>, F, U> In<S> for MapWrite<R, F, U> {}
