//! An output that keeps nothing.

use super::*;

/// The range that [`discard`] gives.
#[derive(Debug)]
#[must_use = "ranges are lazy"]
pub struct Discard<T> {
    written: PhantomData<T>,
}

/// An output with no end that drops what it gets. In a zip, it stands for a column that nobody needs.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut positions = [0; 2];
/// let out = zip((&mut positions, discard()));
/// copy_if(&Par, zip((0.., &[5, -1, 3, -2])), out, |(_, x)| x < 0)?;
/// assert_eq!(positions, [1, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::discard_iterator", alias = "discard_iterator")]
pub fn discard<T: Plain>() -> Discard<T> {
    Discard { written: PhantomData }
}

// SAFETY: it has no memory.
impl_range! {
    unsafe impl[T: Plain] Discard<T> {
        type Item = T;
        type Raw = raw::Discard<T>;

        fn raw_parts(range: &Self, _: Access) -> RawParts<Self::Raw> {
            Ok((raw::Discard(range.written), Extent::ENDLESS))
        }
    }
    impl Writable {}
    impl<S> In<S> {}
}
