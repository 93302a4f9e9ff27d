//! A range without its first items.

use super::sealed::{Access, In, Lower, Lowered, Read, Write};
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

impl<R: Range> Lower for Skip<R> {
    type Raw = raw::Shifted<R::Raw>;
    const GROWS: bool = false;

    fn lower(range: &Self, access: Access) -> Lowered<Self::Raw> {
        let (inner, extent) = R::lower(&range.inner, access)?;
        Ok((raw::Shifted { inner, by: range.n }, extent.skip(range.n)))
    }
}

impl<R: Read> Read for Skip<R> {
    const CONTIGUOUS: bool = R::CONTIGUOUS;

    fn first_item(raw: Self::Raw) -> Option<*const R::Item> {
        R::first_item(raw.inner).map(|first| first.wrapping_add(raw.by))
    }
}

impl<R: Write> Write for Skip<R> {
    const VERBATIM: bool = R::VERBATIM;
}

impl<S, R: In<S>> In<S> for Skip<R> {}
