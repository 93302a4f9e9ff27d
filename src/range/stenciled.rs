//! A range that is only evaluated where flags say so, for the algorithms' own use.

use super::sealed::{Access, In, RawParts, Readable, ToRaw};
use super::{Range, raw};

/// The items of `inner` where `flags` is `true`. The two go together.
#[derive(Clone, Copy)]
pub(crate) struct Stenciled<F, R> {
    pub flags: F,
    pub inner: R,
}

impl<F: Range, R: Range> Range for Stenciled<F, R> {
    type Item = raw::Flagged<R::Item>;
}

impl<F: Range, R: Range> ToRaw for Stenciled<F, R> {
    type Raw = raw::Stenciled<F::Raw, R::Raw>;
    const GROWS: bool = false;

    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
        let (flags, flags_extent) = F::raw_parts(&range.flags, access)?;
        let (inner, extent) = R::raw_parts(&range.inner, access)?;
        Ok((raw::Stenciled { flags, inner }, extent.paired(flags_extent)?))
    }
}

impl<F: Readable<Item = bool>, R: Readable> Readable for Stenciled<F, R> {}

impl<S, F: In<S>, R: In<S>> In<S> for Stenciled<F, R> {}
