//! A range that is only evaluated where flags say so, for the algorithms' own use.

use super::sealed::{Access, In, Lower, Lowered, Read};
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

impl<F: Range, R: Range> Lower for Stenciled<F, R> {
    type Raw = raw::Stenciled<F::Raw, R::Raw>;
    const GROWS: bool = false;

    fn lower(range: &Self, access: Access) -> Lowered<Self::Raw> {
        let (flags, flags_extent) = F::lower(&range.flags, access)?;
        let (inner, extent) = R::lower(&range.inner, access)?;
        Ok((raw::Stenciled { flags, inner }, extent.paired(flags_extent)?))
    }
}

impl<F: Read<Item = bool>, R: Read> Read for Stenciled<F, R> {}

impl<S, F: In<S>, R: In<S>> In<S> for Stenciled<F, R> {}
