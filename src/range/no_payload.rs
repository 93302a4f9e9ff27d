//! An output for items that come with an empty payload, for the scans' own use.

use super::sealed::{Access, Lower, Lowered, Write};
use super::{Range, raw};

/// Writes the first of each `(item, ())`.
pub(crate) struct NoPayload<W>(pub W);

impl<W: Range> Range for NoPayload<W> {
    type Item = (W::Item, ());
}

impl<W: Range> Lower for NoPayload<W> {
    type Raw = raw::NoPayload<W::Raw>;
    const GROWS: bool = W::GROWS;

    fn lower(range: &Self, access: Access) -> Lowered<Self::Raw> {
        let (inner, extent) = W::lower(&range.0, access)?;
        Ok((raw::NoPayload(inner), extent))
    }
}

impl<W: Write> Write for NoPayload<W> {
    unsafe fn commit(range: &mut Self, n: usize) {
        // SAFETY: the slots are the inner range's.
        unsafe { W::commit(&mut range.0, n) }
    }
}
