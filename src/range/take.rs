//! The first items of a range.

use super::*;

/// The range that [`Range::take`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Take<R> {
    pub(super) inner: R,
    pub(super) n: usize,
}

// SAFETY: the first indices are the inner range's.
impl_range! {
    unsafe impl[R: Range] Take<R> {
        type Item = R::Item;
        type Raw = R::Raw;
        const GROWS: bool = R::GROWS;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = R::raw_parts(&range.inner, access)?;
            Ok((inner, extent.shortest(Extent::of(range.n))?))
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
            // SAFETY: the first slots are the same.
            unsafe { R::commit(&mut range.inner, n) }
        }
    }
    impl<S> In<S> where R: In<S> {}
}
