//! A range without its first items.

use super::*;

/// The range that [`Range::skip`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Skip<R> {
    pub(super) inner: R,
    pub(super) n: usize,
}

// SAFETY: the extent is shorter by as much as the indices are shifted.
impl_range! {
    unsafe impl[R: Range] Skip<R> {
        type Item = R::Item;
        type Raw = raw::Shifted<R::Raw>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = R::raw_parts(&range.inner, access)?;
            Ok((raw::Shifted { inner, by: range.n }, extent.skip(range.n)))
        }
    }
    impl Readable where R: Readable {
        const CONTIGUOUS: bool = R::CONTIGUOUS;

        fn first_item(raw: Self::Raw) -> Option<*const R::Item> {
            R::first_item(raw.inner).map(|first| first.wrapping_add(raw.by))
        }
    }
    impl Writable where R: Writable {
        const VERBATIM: bool = R::VERBATIM;
    }
    impl<S> In<S> where R: In<S> {}
}
