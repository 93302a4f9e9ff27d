//! A function applied to what is read.

use super::*;
use std::fmt;

/// The range that [`Range::map`] gives.
#[derive(Clone, Copy)]
#[must_use = "ranges are lazy"]
pub struct Map<R, F> {
    pub(super) inner: R,
    pub(super) f: F,
}

impl<R: fmt::Debug, F> fmt::Debug for Map<R, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Map").field("inner", &self.inner).finish_non_exhaustive()
    }
}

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
    Readable where R: Readable {}
}

impl<S, R: In<S>, F> In<S> for Map<R, F> {}
