//! An output for items that come with an empty payload, for the scans' own use.

use super::*;

/// Writes the first of each `(item, ())`.
pub(crate) struct NoPayload<W>(pub W);

// SAFETY: the slots are the inner range's.
impl_range! {
    unsafe impl[W: Range] NoPayload<W> {
        type Item = (W::Item, ());
        type Raw = raw::NoPayload<W::Raw>;
        const GROWS: bool = W::GROWS;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = W::raw_parts(&range.0, access)?;
            Ok((raw::NoPayload(inner), extent))
        }
    }
    impl Writable where W: Writable {
        unsafe fn commit(range: &mut Self, n: usize) {
            // SAFETY: the slots are the inner range's.
            unsafe { W::commit(&mut range.0, n) }
        }
    }
}
