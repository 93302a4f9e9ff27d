//! A range reached through a range of indices.

use super::sealed::{Access, In, RawParts, Readable, ToRaw, Writable};
use super::{Range, raw};
use crate::Integer;
use scramjet_kernels::origin::Origin;

/// The range that [`Range::permute`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Permute<R, I> {
    pub(super) inner: R,
    pub(super) indices: I,
    pub(super) origin: Origin,
}

impl<R: Range, I: Range> Range for Permute<R, I> {
    type Item = R::Item;
}

impl<R: Range, I: Range> ToRaw for Permute<R, I> {
    type Raw = raw::Permute<R::Raw, I::Raw>;
    const GROWS: bool = false;

    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
        let (inner, inner_extent) = R::raw_parts(&range.inner, access)?;
        let (indices, extent) = I::raw_parts(&range.indices, access)?;
        Ok((raw::Permute { inner, len: inner_extent.room(), indices, origin: range.origin }, extent))
    }
}

// No range that can be written is `Copy`. So a permutation, whose indices may repeat, is never changed in place.
impl<R: Readable + Copy, I: Readable<Item: Integer>> Readable for Permute<R, I> {}

impl<R: Writable, I: Readable<Item: Integer>> Writable for Permute<R, I> {}

impl<S, R: In<S>, I: In<S>> In<S> for Permute<R, I> {}
