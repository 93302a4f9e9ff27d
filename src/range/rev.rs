//! A range from last to first.

use super::sealed::{Access, In, RawParts, Readable, ToRaw, Writable};
use super::{Range, raw};

/// The range that [`Range::rev`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Rev<R> {
    pub(super) inner: R,
}

/// The first `len` items of a raw range, backwards.
pub(crate) fn backwards<R>(inner: R, len: usize) -> raw::Strided<R> {
    raw::Strided { inner, first: len.wrapping_sub(1), step: usize::MAX }
}

impl<R: Range> Range for Rev<R> {
    type Item = R::Item;
}

impl<R: Range> ToRaw for Rev<R> {
    type Raw = raw::Strided<R::Raw>;
    const GROWS: bool = false;

    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
        let (inner, extent) = R::raw_parts(&range.inner, access)?;
        Ok((backwards(inner, extent.len()?), extent))
    }
}

impl<R: Readable> Readable for Rev<R> {}

impl<R: Writable> Writable for Rev<R> {
    const VERBATIM: bool = R::VERBATIM;
}

impl<S, R: In<S>> In<S> for Rev<R> {}
