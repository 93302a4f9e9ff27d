//! The largest items.

use super::band::{Band, BandView, few, stretch_shift};
use crate::base::combinator::{descending, first_of_pair};
use crate::base::portions::allowance;
use crate::checked::{self, Flow};
use crate::range::sealed::{Readable, Writable};
use crate::range::{Input, Output, Range, chunks, zip, zip_shortest};
use crate::{Error, Key, Ordered, Plain, Policy, Result, Vector};
use scramjet_kernels::order::{ByFunction, Digits};
use scramjet_kernels::range::Flagged;
use std::convert::identity;
use std::ops::RangeInclusive;

/// Writes the `k` largest items, or all if there are fewer, the largest first. Of ties, earlier ones come first.
///
/// That is the start of a stable descending sort, in which NaN is largest. For the smallest items, pass `Reverse` to
/// [`top_k_on`].
///
/// It reads the input once if `k` is at most 1,024 and a key has at most 8 bytes. A larger `k` that is a small
/// share of the input mostly takes a sample and one read. At worst it reads the input once for each byte of the key and
/// three times more, and sorts only the result and a few neighbours. Scratch is twice the result
/// and under 1% of the input; more if many keys share their first 16 bytes and have more.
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
#[scramjet_macros::algorithm]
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
#[scramjet_macros::algorithm]
pub fn top_k_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = T>,
    k: usize,
    key: impl Fn(T) -> K + Plain,
) -> Result<()> {
    let (input, mut out, key) = (input.into_range(), out.into_range(), descending(key));
    let (len, room) = (input.try_len()?, checked::room(on, &out)?);
    let k = k.min(len);
    if k > room {
        return Err(Error::OutputTooShort { needed: k, len: room });
    } else if k == 0 || checked::least(on, (&input, &chunks(len)), &mut out, k, key)? {
        return Ok(());
    }
    // A guess saves the counting, but needs room for more candidates.
    let (most, item_bytes) = (k.saturating_mul(5) / 2, size_of::<T>());
    if const { K::Key::DIGITS <= size_of::<u64>() }
        && on.queue().is_none()
        && most.saturating_mul(2 * item_bytes) <= allowance(len.saturating_mul(item_bytes))
        && let steps = &on.for_inner_jobs()
        && let Some(band) = Band::guessed(steps, input.map(key), k)?
        && write_best(on, (input, &mut out), (band.view(), k..=most), k, key)?
    {
        return Ok(());
    }
    let band = Band::around(on, input.map(key), k - 1, true)?;
    if const { P::MAY_QUEUE } && on.queue().is_some() {
        let bound = k.saturating_add(few(len).max(1 << stretch_shift(len))).min(len);
        let most = band.known().map_or(bound, |_| through(band.view())());
        let (candidates, size) = (input.enumerate().map(candidate(key, band.view())), (most, through(band.view())));
        let best = checked::sorted_selection(on, candidates, size, ByFunction(key))?;
        return checked::for_each(on, Flow::new(best.rows().take(k).map(kept), out));
    }
    let count = through(band.view())();
    write_best(on, (input, &mut out), (band.view(), count..=count), k, key)?.then_some(()).ok_or(Error::UnsteadyKey {})
}

/// Sorts the items up to the end of a band, and writes the first `k`. Gives `false` if they are not as many as expected.
#[track_caller]
fn write_best<T: Plain, K: Key>(
    on: &impl Policy,
    (input, out): (impl Readable<Item = T>, impl Writable<Item = T>),
    (band, expected): (BandView, RangeInclusive<usize>),
    k: usize,
    key: impl Fn(T) -> K + Plain,
) -> Result<bool> {
    let steps = &on.for_inner_jobs();
    let mut best = Vector::with_capacity(steps, *expected.end())?;
    match checked::select(steps, Flow::new(input.enumerate(), best.spare()).map(candidate(key, band))) {
        Ok(kept) if expected.contains(&kept) => checked::radix_sort(steps, best.view_mut(), ByFunction(key))?,
        Ok(_) | Err(Error::OutputTooShort { .. }) => return Ok(false),
        Err(error) => return Err(error),
    }
    checked::for_each(on, Flow::new(best.slice(..k), out)).map(|()| true)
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
#[scramjet_macros::algorithm]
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

/// How many keys come before the band or lie in it.
#[inline]
fn through(band: BandView) -> impl Fn() -> usize + Plain {
    move || band.get().value.before + band.get().value.len
}

fn candidate<T: Plain, K: Key>(
    key: impl Fn(T) -> K + Plain,
    band: BandView,
) -> impl Fn((usize, T)) -> Flagged<T> + Plain {
    move |(i, item)| {
        let band = band.get().value;
        let side = band.side(key(item));
        Flagged::new(side.is_lt() | (side.is_eq() & (i < band.end)), item)
    }
}

fn kept<T: Plain>(row: Flagged<T>) -> T {
    row.kept().expect("the band holds the last rank")
}
