//! One value, with no end.

use super::extent::Extent;
use super::sealed::{Access, In, RawParts, Readable, ToRaw};
use super::{Range, raw};
use crate::Plain;

/// The range that [`constant`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Constant<T> {
    value: T,
}

/// `value` at every index, with no end.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(to_vec(&Par, zip((&[1, 2], constant('x'))))?, [(1, 'x'), (2, 'x')]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::constant_iterator", alias = "constant_iterator")]
pub fn constant<T: Plain>(value: T) -> Constant<T> {
    Constant { value }
}

impl<T: Plain> Range for Constant<T> {
    type Item = T;
}

impl<T: Plain> ToRaw for Constant<T> {
    type Raw = raw::Constant<T>;
    const GROWS: bool = false;

    fn raw_parts(range: &Self, _: Access) -> RawParts<Self::Raw> {
        Ok((raw::Constant(range.value), Extent::ENDLESS))
    }
}

impl<T: Plain> Readable for Constant<T> {}

impl<S, T> In<S> for Constant<T> {}
