//! The job that keeps some of the items of many ranges.

use super::composite::concatenation::measured;
use super::shortened::{refill, stored_len};
use super::*;
use crate::Counted;
use crate::primitive::FlatSelect;
use scramjet_kernels::range::{Flagged, Map, lengths};

/// The scratch is sized before the device knows the items. So it takes this many, and this many more for each row or
/// each slot of the result, whichever are more.
const MOST_ANYWAY: usize = 1 << 26;
const MOST_PER_ROW: usize = 256;

/// Calls `f` once for each row within the count that is kept, and `then` for each item of those ranges. Replaces the
/// items of `out` with what that keeps.
#[track_caller]
pub fn flat_select<P: Policy, T: Plain, R: Readable + Plain, U: Plain>(
    on: &P,
    (rows, count): (impl Readable<Item = Flagged<T>>, Count),
    (f, then): (impl Fn(T) -> R + Plain, impl Fn(R::Item) -> Flagged<U> + Plain),
    out: &mut Counted<U, P::Space>,
) -> Result<()> {
    let ((rows, len), count) = (bounded(on, &rows)?, stored_len(on, count)?);
    fits_a_thread(on, R::Raw::FOOTPRINT.largest.max(size_of::<Flagged<U>>()).max(size_of::<R::Raw>()))?;
    let most = len.max(out.capacity()).saturating_mul(MOST_PER_ROW).saturating_add(MOST_ANYWAY);
    let (input, most) = (Map(rows, measured(f)), most.min(lengths::TOO_LONG - 1));
    // SAFETY: the length is the range's own, and each of `f`'s is checked where it is made. The job writes all that it
    // counts, if that many fit.
    unsafe { refill(on, out, |output, room| FlatSelect { len, count, input, then, most, output, room }) }
}
