//! An output that may be left as it is, for the algorithms' own use.

use super::sealed::{Access, In, Lower, Lowered, Write, refuse_gaps};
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

impl<W: Range> Lower for Optional<W> {
    type Raw = raw::Optional<W::Raw>;
    const GROWS: bool = false;

    fn lower(range: &Self, access: Access) -> Lowered<Self::Raw> {
        let (inner, extent) = W::lower(&range.0, access)?;
        Ok((raw::Optional(inner), extent))
    }
}

impl<W: Write> Write for Optional<W> {}

impl<S, W: In<S>> In<S> for Optional<W> {}
