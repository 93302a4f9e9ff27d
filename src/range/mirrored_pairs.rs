//! Each item beside its mirror image, for the algorithms' own use.

use super::*;

/// Item `i` is the `i`-th from the front and the `i`-th from the back. No item is in two pairs; an odd one is in none.
pub(crate) struct MirroredPairs<R>(pub R);

// SAFETY: the front half and the back half lie in the inner range, and do not meet.
impl_range! {
    unsafe impl[R: Range] MirroredPairs<R> {
        type Item = (R::Item, R::Item);
        type Raw = raw::Zip<(R::Raw, raw::Strided<R::Raw>)>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = R::raw_parts(&range.0, access)?;
            let len = extent.len()?;
            Ok((raw::Zip((inner, backwards(inner, len))), Extent::of(len / 2)))
        }
    }
    impl Readable where R: Readable {}
    impl Writable where R: Readable, R: Writable {}
    impl<S> In<S> where R: In<S> {}
}
