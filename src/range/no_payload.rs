//! An output for items that come with an empty payload, for the scans' own use.

use super::sealed::{Access, RawParts, ToRaw, Writable};
use super::{Range, raw};

/// Writes the first of each `(item, ())`.
pub(crate) struct NoPayload<W>(pub W);

impl<W: Range> Range for NoPayload<W> {
    type Item = (W::Item, ());
}

impl<W: Range> ToRaw for NoPayload<W> {
    type Raw = raw::NoPayload<W::Raw>;
    const GROWS: bool = W::GROWS;

    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
        let (inner, extent) = W::raw_parts(&range.0, access)?;
        Ok((raw::NoPayload(inner), extent))
    }
}

impl<W: Writable> Writable for NoPayload<W> {
    unsafe fn commit(range: &mut Self, n: usize) {
        // SAFETY: the slots are the inner range's.
        unsafe { W::commit(&mut range.0, n) }
    }
}
