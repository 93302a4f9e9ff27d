//! The offsets of segments of one size.

use super::sealed::{Cuts, OffsetKind};
use super::*;

/// The range that [`chunks`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Chunks {
    size: usize,
}

/// Offsets that cut a range into segments of `size` items, for any segmented algorithm. They take no memory and need
/// no check.
///
/// The segments cover the range that the algorithm cuts, which must have an end. The last is shorter if `size` does not
/// divide its length. A size of 0 is an error in that call. Anywhere else, and under any adaptor, this is the range
/// `0`, `size`, `2 * size` and so on, with no end.
///
/// ```
/// # use scramjet::prelude::*;
/// use scramjet::chunks;
///
/// let (mut items, mut sums) = ([3, 1, 2, 9, 8, 7, 5], [0; 3]);
/// segmented_reduce(&Par, &items, chunks(3), &mut sums, 0, op::plus)?;
/// assert_eq!(sums, [6, 24, 5]);
/// segmented_sort(&Par, &mut items, chunks(3))?;
/// assert_eq!(items, [1, 2, 3, 7, 8, 9, 5]);
/// # Ok::<(), scramjet::Error>(())
/// ```
pub fn chunks(size: usize) -> Chunks {
    Chunks { size }
}

impl Chunks {
    #[inline]
    fn size(self) -> Result<usize, RangeError> {
        if self.size == 0 { Err(RangeError::ZeroSize) } else { Ok(self.size) }
    }
}

// SAFETY: it has no memory, and its items are the multiples of the size.
impl_range! {
    unsafe impl[] Chunks {
        type Item = usize;
        type Raw = raw::Chunks;

        #[inline]
        fn raw_parts(range: &Self, _: Access) -> RawParts<Self::Raw> {
            Ok((raw::Chunks(range.size()?), Extent::ENDLESS))
        }
    }
    impl Readable {
        const OFFSETS: OffsetKind = OffsetKind::Even;

        fn cuts(range: &Self, items: Extent) -> Option<Result<Cuts, RangeError>> {
            let of = |size, end: usize| Cuts { segments: end.div_ceil(size), first: 0, end, longest: end.min(size) };
            Some(range.size().and_then(|size| Ok(of(size, items.len()?))))
        }
    }
    impl<S> In<S> {}
}
