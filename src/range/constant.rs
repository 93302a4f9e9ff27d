//! One value, with no end.

use super::*;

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

// SAFETY: it has no memory.
impl_range! {
    unsafe impl[T: Plain] Constant<T> {
        type Item = T;
        type Raw = raw::Constant<T>;

        fn raw_parts(range: &Self, _: Access) -> RawParts<Self::Raw> {
            Ok((raw::Constant(range.value), Extent::ENDLESS))
        }
    }
    impl Readable {}
    impl<S> In<S> {}
}
