//! `a..b` and `a..=b`.

use super::*;
use scramjet_kernels::integer::Steps;

/// The range that `a..b` and `a..=b` turn into.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Interval<T> {
    start: T,
    /// `None` if a `usize` cannot count that far.
    len: Option<usize>,
}

/// `f(0)`, `f(1)` and so on, `len` times.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(to_vec(&Par, tabulated(4, |i| i * i))?, [0, 1, 4, 9]);
/// # Ok::<(), scramjet::Error>(())
/// ```
pub fn tabulated<T: Plain, F: Fn(usize) -> T + Plain>(len: usize, f: F) -> Map<Interval<usize>, F> {
    (0..len).into_range().map(f)
}

impl<T: Integer> IntoRange for std::ops::Range<T> {
    type Item = T;
    type Range = Interval<T>;

    fn into_range(self) -> Interval<T> {
        Interval { start: self.start, len: Steps::steps_between(self.start, self.end) }
    }
}

impl<T: Integer + PartialOrd> IntoRange for std::ops::RangeInclusive<T> {
    type Item = T;
    type Range = Interval<T>;

    fn into_range(self) -> Interval<T> {
        let steps = Steps::steps_between(*self.start(), *self.end());
        let len = if self.is_empty() { Some(0) } else { steps.and_then(|steps| steps.checked_add(1)) };
        Interval { start: *self.start(), len }
    }
}

// SAFETY: it has no memory.
impl_range! {
    unsafe impl[T: Integer] Interval<T> {
        type Item = T;
        type Raw = raw::Counting<T>;

        fn raw_parts(range: &Self, _: Access) -> RawParts<Self::Raw> {
            Ok((raw::Counting(range.start), Extent::of(range.len.ok_or(RangeError::TooLong)?)))
        }
    }
    impl Readable {}
    impl<S> In<S> {}
}
