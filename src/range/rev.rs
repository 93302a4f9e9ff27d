//! A range from last to first.

use super::sealed::{Access, In, Lower, Lowered, Read, Write};
use super::{Range, raw};

/// The range that [`Range::rev`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Rev<R> {
    pub(super) inner: R,
}

/// The first `len` items of a raw range, backwards.
pub(crate) fn backwards<R>(inner: R, len: usize) -> raw::Strided<R> {
    raw::Strided { inner, first: len.wrapping_sub(1), step: usize::MAX }
}

impl<R: Range> Range for Rev<R> {
    type Item = R::Item;
}

impl<R: Range> Lower for Rev<R> {
    type Raw = raw::Strided<R::Raw>;
    const GROWS: bool = false;

    fn lower(range: &Self, access: Access) -> Lowered<Self::Raw> {
        let (inner, extent) = R::lower(&range.inner, access)?;
        Ok((backwards(inner, extent.len()?), extent))
    }
}

impl<R: Read> Read for Rev<R> {}

impl<R: Write> Write for Rev<R> {
    const VERBATIM: bool = R::VERBATIM;
}

impl<S, R: In<S>> In<S> for Rev<R> {}
