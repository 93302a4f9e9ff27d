//! A borrowed range is a range: `&r` reads and `&mut r` writes, as with a vector.

use super::Range;
use super::sealed::{Access, In, RawParts, Readable, ToRaw, Writable};

impl<R: Range> Range for &R {
    type Item = R::Item;
}

impl<R: Range> ToRaw for &R {
    type Raw = R::Raw;
    const GROWS: bool = false;

    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
        R::raw_parts(range, access)
    }
}

impl<R: Readable> Readable for &R {
    const CONTIGUOUS: bool = R::CONTIGUOUS;

    fn first_item(raw: Self::Raw) -> Option<*const R::Item> {
        R::first_item(raw)
    }
}

impl<S, R: In<S>> In<S> for &R {}

impl<R: Range> Range for &mut R {
    type Item = R::Item;
}

impl<R: Range> ToRaw for &mut R {
    type Raw = R::Raw;
    const GROWS: bool = R::GROWS;

    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
        R::raw_parts(range, access)
    }
}

impl<R: Readable> Readable for &mut R {}

impl<R: Writable> Writable for &mut R {
    const VERBATIM: bool = R::VERBATIM;

    unsafe fn commit(range: &mut Self, n: usize) {
        // SAFETY: the slots are the same.
        unsafe { R::commit(range, n) }
    }
}

impl<S, R: In<S>> In<S> for &mut R {}
