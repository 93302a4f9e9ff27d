//! An output that may be left as it is, for the algorithms' own use.

use super::sealed::{Access, In, RawParts, ToRaw, Writable, refuse_gaps};
use super::{Range, raw};

/// Writes `Some` items and skips `None`.
pub(crate) struct Optional<W>(W);

impl<W: Range> Optional<W> {
    pub fn new(inner: W) -> Self {
        refuse_gaps!(W);
        Self(inner)
    }
}

impl<W: Range> Range for Optional<W> {
    type Item = Option<W::Item>;
}

impl<W: Range> ToRaw for Optional<W> {
    type Raw = raw::Optional<W::Raw>;
    const GROWS: bool = false;

    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
        let (inner, extent) = W::raw_parts(&range.0, access)?;
        Ok((raw::Optional(inner), extent))
    }
}

impl<W: Writable> Writable for Optional<W> {}

impl<S, W: In<S>> In<S> for Optional<W> {}
