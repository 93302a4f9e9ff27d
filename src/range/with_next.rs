//! Each item beside the one after it, for the algorithms' own use.

use super::*;

/// Item `i` is `(current, next)`. The inner range must have an end.
#[derive(Clone, Copy)]
pub(crate) struct WithNext<R>(pub R);

// SAFETY: the raw range knows the length, and reads nothing beyond it.
impl_range! {
    unsafe impl[R: Range] WithNext<R> {
        type Item = (R::Item, Option<R::Item>);
        type Raw = raw::WithNext<R::Raw>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = R::raw_parts(&range.0, access)?;
            Ok((raw::WithNext { inner, len: extent.len()? }, extent))
        }
    }
    impl Readable where R: Readable {}
    impl<S> In<S> where R: In<S> {}
}
