//! A function applied to what is read.

use super::*;

/// The range that [`Range::map`] gives.
#[derive(Clone, Copy)]
#[must_use = "ranges are lazy"]
pub struct Map<R, F> {
    pub(super) inner: R,
    pub(super) f: F,
}

debug_without_closures!(Map<R, F>, inner: R);

// SAFETY: the indices are the inner range's.
impl_range! {
    unsafe impl[R: Range, U: Plain, F: Fn(R::Item) -> U + Plain] Map<R, F> {
        type Item = U;
        type Raw = raw::Map<R::Raw, F>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = R::raw_parts(&range.inner, access)?;
            Ok((raw::Map(inner, range.f), extent))
        }
    }
    impl Readable where R: Readable {}
    impl<S> In<S> where R: In<S> {}
}
