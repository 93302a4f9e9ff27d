//! Integers that are read or written as another type.

use super::*;

/// The range that [`Range::checked_cast`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct CheckedCast<R, J> {
    pub(super) inner: R,
    pub(super) origin: Origin,
    pub(super) outer: PhantomData<J>,
}

// SAFETY: the slots are the inner range's.
impl_range! {
    unsafe impl[R: Range, J: Integer] CheckedCast<R, J> {
        type Item = J;
        type Raw = raw::CheckedCast<R::Raw, J>;
        const GROWS: bool = R::GROWS;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = R::raw_parts(&range.inner, access)?;
            Ok((raw::CheckedCast::new(inner, range.origin), extent))
        }
    }
    impl Readable where R: Readable<Item: Integer> {}
    impl Writable where R: Writable<Item: Integer> {
        unsafe fn commit(range: &mut Self, n: usize) {
            // SAFETY: the slots are the same.
            unsafe { R::commit(&mut range.inner, n) }
        }
    }
    impl<S> In<S> where R: In<S> {}
}
