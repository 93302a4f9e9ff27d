//! A predicate that drops items, for the chains' own use.

use super::*;

/// The items that are kept, if they also pass a predicate.
#[derive(Clone, Copy)]
pub(crate) struct Filter<R, F>(pub R, pub F);

// SAFETY: the indices are the inner range's.
impl_range! {
    unsafe impl[T: Plain, R: Range<Item = raw::Flagged<T>>, F: Fn(T) -> bool + Plain] Filter<R, F> {
        type Item = raw::Flagged<T>;
        type Raw = raw::Filter<R::Raw, F>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = R::raw_parts(&range.0, access)?;
            Ok((raw::Filter(inner, range.1), extent))
        }
    }
    impl Readable where R: Readable {}
}
