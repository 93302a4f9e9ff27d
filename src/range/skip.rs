//! A range without its first items.

use super::sealed::{Access, In, RawParts, Readable, ToRaw, Writable};
use super::{Range, raw};

/// The range that [`Range::skip`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Skip<R> {
    pub(super) inner: R,
    pub(super) n: usize,
}

impl<R: Range> Range for Skip<R> {
    type Item = R::Item;
}

impl<R: Range> ToRaw for Skip<R> {
    type Raw = raw::Shifted<R::Raw>;
    const GROWS: bool = false;

    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
        let (inner, extent) = R::raw_parts(&range.inner, access)?;
        Ok((raw::Shifted { inner, by: range.n }, extent.skip(range.n)))
    }
}

impl<R: Readable> Readable for Skip<R> {
    const CONTIGUOUS: bool = R::CONTIGUOUS;

    fn first_item(raw: Self::Raw) -> Option<*const R::Item> {
        R::first_item(raw.inner).map(|first| first.wrapping_add(raw.by))
    }
}

impl<R: Writable> Writable for Skip<R> {
    const VERBATIM: bool = R::VERBATIM;
}

impl<S, R: In<S>> In<S> for Skip<R> {}
