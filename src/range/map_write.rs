//! A function applied to what is written.

use super::*;

/// The range that [`Range::map_write`] gives.
#[must_use = "ranges are lazy"]
pub struct MapWrite<R, F, U> {
    pub(super) inner: R,
    pub(super) f: F,
    pub(super) written: PhantomData<U>,
}

debug_without_closures!(MapWrite<R, F, U>, inner: R);

// SAFETY: the slots are the inner range's.
impl_range! {
    unsafe impl[R: Range, U: Plain, F: Fn(U) -> R::Item + Plain] MapWrite<R, F, U> {
        type Item = U;
        type Raw = raw::MapWrite<R::Raw, F, U>;
        const GROWS: bool = R::GROWS;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = R::raw_parts(&range.inner, access)?;
            Ok((raw::MapWrite::new(inner, range.f), extent))
        }
    }
    impl Writable where R: Writable {
        unsafe fn commit(range: &mut Self, n: usize) {
            // SAFETY: the slots are the same.
            unsafe { R::commit(&mut range.inner, n) }
        }
    }
    impl<S> In<S> where R: In<S> {}
}
