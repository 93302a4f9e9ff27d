//! A range that is only evaluated where flags say so, for the algorithms' own use.

use super::*;

/// The items of `inner` where `flags` is `true`. The two go together.
#[derive(Clone, Copy)]
pub(crate) struct Stenciled<F, R> {
    pub flags: F,
    pub inner: R,
}

// SAFETY: the extent lies within both ranges.
impl_range! {
    unsafe impl[F: Range, R: Range] Stenciled<F, R> {
        type Item = raw::Flagged<R::Item>;
        type Raw = raw::Stenciled<F::Raw, R::Raw>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (flags, flags_extent) = F::raw_parts(&range.flags, access)?;
            let (inner, extent) = R::raw_parts(&range.inner, access)?;
            Ok((raw::Stenciled { flags, inner }, extent.paired(flags_extent)?))
        }
    }
    impl Readable where F: Readable<Item = bool>, R: Readable {}
    impl<S> In<S> where F: In<S>, R: In<S> {}
}
