//! Consecutive integers, with no end.

use super::*;

/// The range that [`counting`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Counting<T> {
    pub(crate) start: T,
}

/// The integers from `start` on, with no end. They wrap at the end of their type.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(to_vec(&Par, counting(254u8).take(3))?, [254, 255, 0]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::counting_iterator", alias = "counting_iterator")]
pub fn counting<T: Integer>(start: T) -> Counting<T> {
    Counting { start }
}

impl<T: Integer> IntoRange for std::ops::RangeFrom<T> {
    type Item = T;
    type Range = Counting<T>;

    fn into_range(self) -> Counting<T> {
        counting(self.start)
    }
}

// SAFETY: it has no memory.
impl_range! {
    unsafe impl[T: Integer] Counting<T> {
        type Item = T;
        type Raw = raw::Counting<T>;

        fn raw_parts(range: &Self, _: Access) -> RawParts<Self::Raw> {
            Ok((raw::Counting(range.start), Extent::ENDLESS))
        }
    }
    impl Readable {}
    impl<S> In<S> {}
}
