//! Consecutive integers, with no end.

use super::extent::Extent;
use super::sealed::{Access, In, RawParts, Readable, ToRaw};
use super::{IntoRange, Range, raw};
use crate::Integer;

/// The range that [`counting`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Counting<T> {
    start: T,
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

impl<T: Integer> Range for Counting<T> {
    type Item = T;
}

impl<T: Integer> ToRaw for Counting<T> {
    type Raw = raw::Counting<T>;
    const GROWS: bool = false;

    fn raw_parts(range: &Self, _: Access) -> RawParts<Self::Raw> {
        Ok((raw::Counting(range.start), Extent::ENDLESS))
    }
}

impl<T: Integer> Readable for Counting<T> {}

impl<S, T> In<S> for Counting<T> {}
