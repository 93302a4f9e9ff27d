//! The first items of a range.

use super::Range;
use super::sealed::{Access, In, RawParts, Readable, ToRaw, Writable};

/// The range that [`Range::take`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Take<R> {
    pub(super) inner: R,
    pub(super) n: usize,
}

impl<R: Range> Range for Take<R> {
    type Item = R::Item;
}

impl<R: Range> ToRaw for Take<R> {
    type Raw = R::Raw;
    const GROWS: bool = R::GROWS;

    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
        let (inner, extent) = R::raw_parts(&range.inner, access)?;
        Ok((inner, extent.take(range.n)?))
    }
}

impl<R: Readable> Readable for Take<R> {
    const CONTIGUOUS: bool = R::CONTIGUOUS;

    fn first_item(raw: Self::Raw) -> Option<*const R::Item> {
        R::first_item(raw)
    }
}

impl<R: Writable> Writable for Take<R> {
    const VERBATIM: bool = R::VERBATIM;

    unsafe fn commit(range: &mut Self, n: usize) {
        // SAFETY: the first slots are the same.
        unsafe { R::commit(&mut range.inner, n) }
    }
}

impl<S, R: In<S>> In<S> for Take<R> {}
