//! Each item beside the one before it, for the algorithms' own use.

use super::sealed::{Access, In, RawParts, Readable, ToRaw};
use super::{Range, raw};

/// Item `i` is `(previous, current)`.
#[derive(Clone, Copy)]
pub(crate) struct WithPrevious<R>(pub R);

impl<R: Range> Range for WithPrevious<R> {
    type Item = (Option<R::Item>, R::Item);
}

impl<R: Range> ToRaw for WithPrevious<R> {
    type Raw = raw::WithPrevious<R::Raw>;
    const GROWS: bool = false;

    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
        let (inner, extent) = R::raw_parts(&range.0, access)?;
        Ok((raw::WithPrevious(inner), extent))
    }
}

impl<R: Readable> Readable for WithPrevious<R> {}

impl<S, R: In<S>> In<S> for WithPrevious<R> {}
