//! A range whose closures are known to look things up, for the chains' own use.

use super::*;

/// The same items, which a device reads in the way that suits lookups.
#[derive(Clone, Copy)]
pub(crate) struct LookingUp<R>(pub R);

// SAFETY: the indices are the inner range's.
impl_range! {
    unsafe impl[R: Range] LookingUp<R> {
        type Item = R::Item;
        type Raw = raw::LookingUp<R::Raw>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = R::raw_parts(&range.0, access)?;
            Ok((raw::LookingUp(inner), extent))
        }
    }
    impl Readable where R: Readable {}
}
