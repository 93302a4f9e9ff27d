//! A borrowed range is a range: `&r` reads and `&mut r` writes, as with a vector.

use super::sealed::{Cuts, OffsetKind};
use super::*;

// SAFETY: the borrow keeps the inner range borrowed, and only a unique one writes.
impl_range! {
    unsafe impl[R: Range] &R {
        type Item = R::Item;
        type Raw = R::Raw;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            R::raw_parts(range, access)
        }
    }
    impl Readable where R: Readable {
        const CONTIGUOUS: bool = R::CONTIGUOUS;

        fn first_item(raw: Self::Raw) -> Option<*const R::Item> {
            R::first_item(raw)
        }

        const OFFSETS: OffsetKind = R::OFFSETS;

        fn cuts(range: &Self, items: Extent) -> Option<Result<Cuts, RangeError>> {
            R::cuts(range, items)
        }
    }
    impl<S> In<S> where R: In<S> {}
}

// SAFETY: the borrow keeps the inner range borrowed, and only a unique one writes.
impl_range! {
    unsafe impl[R: Range] &mut R {
        type Item = R::Item;
        type Raw = R::Raw;
        const GROWS: bool = R::GROWS;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            R::raw_parts(range, access)
        }
    }
    impl Readable where R: Readable {
        const CONTIGUOUS: bool = R::CONTIGUOUS;

        fn first_item(raw: Self::Raw) -> Option<*const R::Item> {
            R::first_item(raw)
        }
    }
    impl Writable where R: Writable {
        const VERBATIM: bool = R::VERBATIM;

        unsafe fn commit(range: &mut Self, n: usize) {
            // SAFETY: the slots are the same.
            unsafe { R::commit(range, n) }
        }
    }
    impl<S> In<S> where R: In<S> {}
}
