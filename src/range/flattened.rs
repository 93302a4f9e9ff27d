//! A range of arrays as a range of their items, for the chains' own use.

use super::*;

/// The items of each array in turn. The inner range must have an end.
#[derive(Clone, Copy)]
pub(crate) struct Flattened<R>(pub R);

// SAFETY: each index lies in an array within the inner range's extent.
impl_range! {
    unsafe impl[T: Plain, const N: usize, R: Range<Item = [T; N]>] Flattened<R> {
        type Item = T;
        type Raw = raw::Flattened<R::Raw>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = R::raw_parts(&range.0, access)?;
            Ok((raw::Flattened(inner), Extent::of(extent.len()?.checked_mul(N).ok_or(RangeError::TooLong)?)))
        }
    }
    impl Readable where R: Readable {}
}
