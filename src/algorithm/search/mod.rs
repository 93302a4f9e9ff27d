//! Binary search in sorted ranges.
//!
//! Every form finds how many items lie before a needle, and then turns that position into its answer.

mod binary_search;
mod equal_range;
mod lower_bound;
mod searchsorted;
mod upper_bound;

pub use binary_search::*;
pub use equal_range::*;
pub use lower_bound::*;
pub use searchsorted::*;
pub use upper_bound::*;

use crate::range::sealed::{Readable, Writable};
use crate::range::{Range, constant};
use crate::{Plain, Policy, Result, checked};
use scramjet_kernels::thread::search::advanced;

/// The answer for one needle.
#[track_caller]
fn one<T: Plain, N: Plain, A: Plain>(
    on: &impl Policy,
    sorted: impl Readable<Item = T> + Plain,
    needle: N,
    before: impl Fn(T, N) -> bool + Plain,
    answer: impl Fn((usize, N)) -> A + Plain,
) -> Result<A> {
    let locate = locate(sorted, checked::reachable_len(on, &sorted)?, before);
    Ok(checked::to_vec(on, constant(needle).take(1).map(locate).map(answer))?[0])
}

/// Writes the answer for each needle.
#[track_caller]
fn each<T: Plain, N: Plain, A: Plain>(
    on: &impl Policy,
    sorted: impl Readable<Item = T>,
    needles: impl Readable<Item = N>,
    out: impl Writable<Item = A>,
    before: impl Fn(T, N) -> bool + Plain,
    answer: impl Fn((usize, N)) -> A + Plain,
) -> Result<()> {
    checked::search(on, (sorted, 1), (needles, 1), out.map_write(answer), before)
}

/// Gives a needle back, after the number of the first `len` items that lie `before` it.
pub(super) fn locate<T, N: Plain>(
    sorted: impl Readable<Item = T> + Plain,
    len: usize,
    before: impl Fn(T, N) -> bool + Plain,
) -> impl Fn(N) -> (usize, N) + Plain {
    move |needle| (advanced(0, len, |i| before(sorted.at(i), needle)), needle)
}

/// Whether an item lies before the upper bound of a needle.
pub(super) fn not_after<T, N>(less: impl Fn(N, T) -> bool + Plain) -> impl Fn(T, N) -> bool + Plain {
    move |item, needle| !less(needle, item)
}

fn position<N>((position, _): (usize, N)) -> usize {
    position
}
