//! A range from last to first.

use super::*;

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

// SAFETY: the indices are the inner range's, in another order.
impl_range! {
    unsafe impl[R: Range] Rev<R> {
        type Item = R::Item;
        type Raw = raw::Strided<R::Raw>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = R::raw_parts(&range.inner, access)?;
            Ok((backwards(inner, extent.len()?), extent))
        }
    }
    impl Readable where R: Readable {}
    impl Writable where R: Writable {
        const VERBATIM: bool = R::VERBATIM;
    }
    impl<S> In<S> where R: In<S> {}
}
