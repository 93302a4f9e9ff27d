//! One function applied to what is read, and another to what is written.

use super::sealed::{Access, In, RawParts, Readable, ToRaw, Writable};
use super::{Range, raw};
use crate::Plain;
use std::fmt;

/// The range that [`Range::bimap`] gives.
#[derive(Clone, Copy)]
#[must_use = "ranges are lazy"]
pub struct Bimap<R, F, G> {
    pub(super) inner: R,
    pub(super) read: F,
    pub(super) write: G,
}

impl<R: fmt::Debug, F, G> fmt::Debug for Bimap<R, F, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bimap").field("inner", &self.inner).finish_non_exhaustive()
    }
}

impl<R: Range, U: Plain, F: Fn(R::Item) -> U + Plain, G: Fn(U) -> R::Item + Plain> Range for Bimap<R, F, G> {
    type Item = U;
}

impl<R: Range, U: Plain, F: Fn(R::Item) -> U + Plain, G: Fn(U) -> R::Item + Plain> ToRaw for Bimap<R, F, G> {
    type Raw = raw::TwoWay<raw::Map<R::Raw, F>, raw::MapWrite<R::Raw, G, U>>;
    const GROWS: bool = R::GROWS;

    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
        let (inner, extent) = R::raw_parts(&range.inner, access)?;
        Ok((raw::TwoWay { read: raw::Map(inner, range.read), write: raw::MapWrite::new(inner, range.write) }, extent))
    }
}

impl<R: Readable, U: Plain, F: Fn(R::Item) -> U + Plain, G: Fn(U) -> R::Item + Plain> Readable for Bimap<R, F, G> {}

impl<R: Writable, U: Plain, F: Fn(R::Item) -> U + Plain, G: Fn(U) -> R::Item + Plain> Writable for Bimap<R, F, G> {
    unsafe fn commit(range: &mut Self, n: usize) {
        // SAFETY: the slots are the same.
        unsafe { R::commit(&mut range.inner, n) }
    }
}

impl<S, R: In<S>, F, G> In<S> for Bimap<R, F, G> {}
