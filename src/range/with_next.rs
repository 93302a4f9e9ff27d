//! Each item beside the one after it, for the algorithms' own use.

use super::sealed::{Access, In, RawParts, Readable, ToRaw};
use super::{Range, raw};

/// Item `i` is `(current, next)`. The inner range must have an end.
#[derive(Clone, Copy)]
pub(crate) struct WithNext<R>(pub R);

impl<R: Range> Range for WithNext<R> {
    type Item = (R::Item, Option<R::Item>);
}

impl<R: Range> ToRaw for WithNext<R> {
    type Raw = raw::WithNext<R::Raw>;
    const GROWS: bool = false;

    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
        let (inner, extent) = R::raw_parts(&range.0, access)?;
        Ok((raw::WithNext { inner, len: extent.len()? }, extent))
    }
}

impl<R: Readable> Readable for WithNext<R> {}

impl<S, R: In<S>> In<S> for WithNext<R> {}
