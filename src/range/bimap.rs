//! One function applied to what is read, and another to what is written.

use super::*;

/// The range that [`Range::bimap`] gives.
#[derive(Clone, Copy)]
#[must_use = "ranges are lazy"]
pub struct Bimap<R, F, G> {
    pub(super) inner: R,
    pub(super) read: F,
    pub(super) write: G,
}

debug_without_closures!(Bimap<R, F, G>, inner: R);

// SAFETY: the slots are the inner range's.
impl_range! {
    unsafe impl[R: Range, U: Plain, F: Fn(R::Item) -> U + Plain, G: Fn(U) -> R::Item + Plain] Bimap<R, F, G> {
        type Item = U;
        type Raw = raw::TwoWay<raw::Map<R::Raw, F>, raw::MapWrite<R::Raw, G, U>>;
        const GROWS: bool = R::GROWS;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = R::raw_parts(&range.inner, access)?;
            let (read, write) = (raw::Map(inner, range.read), raw::MapWrite::new(inner, range.write));
            Ok((raw::TwoWay { read, write }, extent))
        }
    }
    impl Readable where R: Readable {}
    impl Writable where R: Writable {
        unsafe fn commit(range: &mut Self, n: usize) {
            // SAFETY: the slots are the same.
            unsafe { R::commit(&mut range.inner, n) }
        }
    }
    impl<S> In<S> where R: In<S> {}
}
