//! Each item beside the one before it, for the algorithms' own use.

use super::sealed::{Access, In, Lower, Lowered, Read};
use super::{Range, raw};

/// Item `i` is `(previous, current)`.
#[derive(Clone, Copy)]
pub(crate) struct WithPrevious<R>(pub R);

impl<R: Range> Range for WithPrevious<R> {
    type Item = (Option<R::Item>, R::Item);
}

impl<R: Range> Lower for WithPrevious<R> {
    type Raw = raw::WithPrevious<R::Raw>;
    const GROWS: bool = false;

    fn lower(range: &Self, access: Access) -> Lowered<Self::Raw> {
        let (inner, extent) = R::lower(&range.0, access)?;
        Ok((raw::WithPrevious(inner), extent))
    }
}

impl<R: Read> Read for WithPrevious<R> {}

impl<S, R: In<S>> In<S> for WithPrevious<R> {}
