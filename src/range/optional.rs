//! An output that may be left as it is, for the algorithms' own use.

use super::*;

/// Writes `Some` items and skips `None`.
pub(crate) struct Optional<W>(W);

impl<W: Range> Optional<W> {
    pub fn new(inner: W) -> Self {
        refuse_gaps!(W);
        Self(inner)
    }
}

// SAFETY: the slots are the inner range's, and no `spare()` is inside to get a gap.
impl_range! {
    unsafe impl[W: Range] Optional<W> {
        type Item = Option<W::Item>;
        type Raw = raw::Optional<W::Raw>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = W::raw_parts(&range.0, access)?;
            Ok((raw::Optional(inner), extent))
        }
    }
    impl Writable where W: Writable {}
    impl<S> In<S> where W: In<S> {}
}
