//! One of two ranges, for the chains' own use.

use super::*;

/// A range that is chosen at run time.
#[derive(Clone, Copy)]
pub(crate) enum Either<A, B> {
    First(A),
    Second(B),
}

// SAFETY: the indices are the chosen range's.
impl_range! {
    unsafe impl[A: Range, B: Range<Item = A::Item>] Either<A, B> {
        type Item = A::Item;
        type Raw = raw::Either<A::Raw, B::Raw>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            match range {
                Self::First(first) => A::raw_parts(first, access).map(|(raw, extent)| (raw::Either::First(raw), extent)),
                Self::Second(other) => B::raw_parts(other, access).map(|(raw, extent)| (raw::Either::Second(raw), extent)),
            }
        }
    }
    impl Readable where A: Readable, B: Readable {}
}
