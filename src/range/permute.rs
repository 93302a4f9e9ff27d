//! A range reached through a range of indices.

use super::sealed::{Access, In, Lower, Lowered, Read, Write};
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

impl<R: Range, I: Range> Lower for Permute<R, I> {
    type Raw = raw::Permute<R::Raw, I::Raw>;
    const GROWS: bool = false;

    fn lower(range: &Self, access: Access) -> Lowered<Self::Raw> {
        let (inner, inner_extent) = R::lower(&range.inner, access)?;
        let (indices, extent) = I::lower(&range.indices, access)?;
        Ok((raw::Permute { inner, len: inner_extent.room(), indices, origin: range.origin }, extent))
    }
}

// No range that can be written is `Copy`. So a permutation, whose indices may repeat, is never changed in place.
impl<R: Read + Copy, I: Read<Item: Integer>> Read for Permute<R, I> {}

impl<R: Write, I: Read<Item: Integer>> Write for Permute<R, I> {}

impl<S, R: In<S>, I: In<S>> In<S> for Permute<R, I> {}
