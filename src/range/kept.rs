//! Every item flagged as kept, for the chains' own use.

use super::*;

/// The items of a range, of which none has been dropped yet.
#[derive(Clone, Copy)]
pub(crate) struct Kept<R>(pub R);

// SAFETY: the indices are the inner range's.
impl_range! {
    unsafe impl[R: Range] Kept<R> {
        type Item = raw::Flagged<R::Item>;
        type Raw = raw::Kept<R::Raw>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = R::raw_parts(&range.0, access)?;
            Ok((raw::Kept(inner), extent))
        }
    }
    impl Readable where R: Readable {}
}
