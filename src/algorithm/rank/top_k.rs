//! The largest items.

use super::band::{Band, bin_of_rank, few};
use crate::base::combinator::{descending, first_of_pair};
use crate::checked::{self, Flow};
use crate::range::{Input, Output, Range, zip, zip_shortest};
use crate::{Error, Key, Ordered, Plain, Policy, Result, Vector, copy};
use scramjet_kernels::order::{ByFunction, RADIX};
use scramjet_kernels::range::Flagged;
use std::convert::identity;

/// Writes the `k` largest items, or all if there are fewer, the largest first. Of ties, earlier ones come first.
///
/// That is the start of a stable descending sort, in which NaN is largest. For the smallest items, pass `Reverse` to
/// [`top_k_on`].
///
/// It reads the input at most once for each byte of the key and twice more, and sorts only the result and a few
/// neighbours. Scratch is twice the result and under 1% of the input; more if many keys share their first 16 bytes and
/// have more.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut best = [0; 3];
/// top_k(&Par, &[5, 9, 1, 7, 3], &mut best, 3)?;
/// assert_eq!(best, [9, 7, 5]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
#[doc(alias = "cub::DeviceTopK::MaxKeys", alias = "DeviceTopK", alias = "partial_sort_copy")]
#[track_caller]
pub fn top_k<P: Policy, T: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    k: usize,
) -> Result<()> {
    top_k_on(on, input, out, k, identity)
}

/// [`top_k`] on a key function, which is called several times for each item.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut least = [(0, 0); 2];
/// top_k_on(&Par, zip((&[5, 1, 7, 1], counting(0))), &mut least, 2, |(x, _)| std::cmp::Reverse(x))?;
/// assert_eq!(least, [(1, 1), (1, 3)]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
/// [`UnsteadyKey`](crate::Error::UnsteadyKey) may report a key that changed.
#[doc(alias = "cub::DeviceTopK::MinKeys", alias = "cub::DeviceTopK::MinPairs", alias = "bottom_k")]
#[track_caller]
pub fn top_k_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    k: usize,
    key: impl Fn(T) -> K + Plain,
) -> Result<()> {
    let (input, out, key) = (input.into_range(), out.into_range(), descending(key));
    let (len, room) = (input.try_len()?, checked::room(on, &out)?);
    let k = k.min(len);
    if k > room {
        return Err(Error::OutputTooShort { needed: k, len: room });
    } else if k == 0 {
        return Ok(());
    }
    let band = Band::around(on, input.map(key), k - 1)?;
    let (mut end, mut count) = (len, band.before + band.len);
    if band.ties && band.len > few(len) {
        // Only the first ties are wanted, so the index is one more digit.
        let shift = len.div_ceil(RADIX).next_power_of_two().ilog2();
        let (stretch, before, ties) =
            bin_of_rank(on, input.map(key).enumerate().map(stretch_inside(band, shift)), k - 1 - band.before)?;
        (end, count) = ((stretch + 1).saturating_mul(1 << shift), band.before + before + ties);
    }
    let mut best = Vector::with_capacity(on, count)?;
    match checked::select(on, Flow::new(input.enumerate(), best.spare()).map(candidate(key, band, end))) {
        Ok(kept) if kept == count => checked::radix_sort(&on.for_inner_jobs(), best.view_mut(), ByFunction(key))?,
        Ok(_) | Err(Error::OutputTooShort { .. }) => return Err(Error::UnsteadyKey {}),
        Err(error) => return Err(error),
    }
    copy(on, best.slice(..k), out)
}

/// [`top_k`] of keys, each of which takes its value along.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut scores, mut indices) = ([0.0; 2], [0; 2]);
/// top_k_by_key(&Par, &[0.1, 0.7, 0.2], counting(0), &mut scores, &mut indices, 2)?;
/// assert_eq!((scores, indices), ([0.7, 0.2], [1, 2]));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if the result does not fit.
/// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
#[doc(alias = "cub::DeviceTopK::MaxPairs")]
#[track_caller]
pub fn top_k_by_key<P: Policy, K: Ordered, V: Plain>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    values: impl Input<P::Space, Item = V>,
    out_keys: impl Output<P::Space, Item = K>,
    out_values: impl Output<P::Space, Item = V>,
    k: usize,
) -> Result<()> {
    top_k_on(on, zip((keys, values)), zip_shortest((out_keys, out_values)), k, first_of_pair)
}

fn stretch_inside<K: Key>(band: Band, shift: u32) -> impl Fn((usize, K)) -> usize + Plain {
    move |(i, key)| if band.side(key).is_eq() { i >> shift } else { RADIX }
}

/// Keeps the items before the band, and those in it that lie before `end`.
fn candidate<T: Plain, K: Key>(
    key: impl Fn(T) -> K + Plain,
    band: Band,
    end: usize,
) -> impl Fn((usize, T)) -> Flagged<T> + Plain {
    move |(i, item)| {
        let side = band.side(key(item));
        Flagged::new(side.is_lt() | (side.is_eq() & (i < end)), item)
    }
}
