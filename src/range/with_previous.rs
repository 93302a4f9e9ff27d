//! Each item beside the one before it, for the algorithms' own use.

use super::*;

/// Item `i` is `(previous, current)`.
#[derive(Clone, Copy)]
pub(crate) struct WithPrevious<R>(pub R);

// SAFETY: the raw range reads nothing before index 0.
impl_range! {
    unsafe impl[R: Range] WithPrevious<R> {
        type Item = (Option<R::Item>, R::Item);
        type Raw = raw::WithPrevious<R::Raw>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = R::raw_parts(&range.0, access)?;
            Ok((raw::WithPrevious(inner), extent))
        }
    }
    impl Readable where R: Readable {}
    impl<S> In<S> where R: In<S> {}
}
