//! A range folded in the middle, for the algorithms' own use.

use super::extent::Extent;
use super::rev::backwards;
use super::sealed::{Access, In, RawParts, Readable, ToRaw, Writable};
use super::{Range, raw};

/// Item `i` is the `i`-th from the front and the `i`-th from the back. No item is in two pairs; an odd one is in none.
pub(crate) struct MirroredPairs<R>(pub R);

impl<R: Range> Range for MirroredPairs<R> {
    type Item = (R::Item, R::Item);
}

impl<R: Range> ToRaw for MirroredPairs<R> {
    type Raw = raw::Zip<(R::Raw, raw::Strided<R::Raw>)>;
    const GROWS: bool = false;

    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
        let (inner, extent) = R::raw_parts(&range.0, access)?;
        let len = extent.len()?;
        Ok((raw::Zip((inner, backwards(inner, len))), Extent::of(len / 2)))
    }
}

impl<R: Readable> Readable for MirroredPairs<R> {}

impl<R: Readable + Writable> Writable for MirroredPairs<R> {}

impl<S, R: In<S>> In<S> for MirroredPairs<R> {}
