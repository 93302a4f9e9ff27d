//! A range reached through a range of indices.

use super::*;

/// The range that [`Range::permute`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Permute<R, I> {
    pub(super) inner: R,
    pub(super) indices: I,
    pub(super) origin: Origin,
}

// SAFETY: the raw range checks each index against the inner range, and allows for repeats.
impl_range! {
    unsafe impl[R: Range, I: Range] Permute<R, I> {
        type Item = R::Item;
        type Raw = raw::Permute<R::Raw, I::Raw>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, inner_extent) = R::raw_parts(&range.inner, access)?;
            let (indices, extent) = I::raw_parts(&range.indices, access)?;
            Ok((raw::Permute { inner, len: inner_extent.room(), indices, origin: range.origin }, extent))
        }
    }
    // No range that can be written is `Copy`. So a permutation, whose indices may repeat, is never changed in place.
    impl Readable where R: Readable, R: Copy, I: Readable<Item: Integer> {}
    impl Writable where R: Writable, I: Readable<Item: Integer> {}
    impl<S> In<S> where R: In<S>, I: In<S> {}
}
