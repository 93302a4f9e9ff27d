//! One item put in its sorted place.

use super::band::{Band, BandView, CarriedBand, few};
use crate::base::combinator::ascending;
use crate::checked::{Flow, Way, WithRows};
use crate::range::sealed::{Readable, Writable};
use crate::range::{InOut, Range, tabulated};
use crate::{Error, Key, Ordered, Plain, Policy, Result, Vector, checked, sort_by};
use scramjet_kernels::order::ByFunction;
use scramjet_kernels::range::Flagged;
use std::cmp::Ordering;
use std::convert::identity;

/// Puts at index `n` the item that a stable sort would, with no larger item before it and no smaller one after it.
///
/// The arrangement is the same under every policy. It selects by digits, as [`top_k`](crate::top_k) does, and takes
/// scratch for one copy of the data.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut items = [5, 9, 1, 7, 3];
/// nth_element(&Par, &mut items, 2)?;
/// assert_eq!(items[2], 5);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if `n` is not below the length.
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
#[doc(alias = "std::nth_element", alias = "select_nth_unstable", alias = "median")]
#[scramjet_macros::algorithm]
pub fn nth_element<P: Policy, T: Ordered>(on: &P, data: impl InOut<P::Space, Item = T>, n: usize) -> Result<()> {
    nth_element_on(on, data, n, identity)
}

/// [`nth_element`] on a key function, which is called several times for each item. Prefer it to [`nth_element_by`].
///
/// ```
/// # use scramjet::prelude::*;
/// let mut items = [-5, 9, 1];
/// nth_element_on(&Par, &mut items, 1, i32::abs)?;
/// assert_eq!(items, [1, -5, 9]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if `n` is not below the length.
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
/// [`UnsteadyKey`](crate::Error::UnsteadyKey) may report a key that changed; no item is lost.
#[scramjet_macros::algorithm]
pub fn nth_element_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    n: usize,
    key: impl Fn(T) -> K + Plain,
) -> Result<()> {
    let (mut data, key) = (data.into_range(), ascending(key));
    check_rank(n, &data)?;
    let steps = &on.for_inner_jobs();
    let band = Band::around(steps, (&data).map(key), n, false)?;
    let arranged = checked::arranged(steps, (&data).map(with_way(key, band.view())), (&band, sizes))?;
    if const { P::MAY_QUEUE } && on.queue().is_some() {
        return sort_band(on, (arranged, data), &band, key);
    }
    let band = band.view().get().value;
    checked::for_each(steps, Flow::new(&arranged, &mut data))?;
    drop(arranged);
    if band.ties { Ok(()) } else { checked::radix_sort(on, data.skip(band.before).take(band.len), ByFunction(key)) }
}

/// [`nth_element`] by `less`. With no digits to select by, it costs as much as [`sort_by`].
///
/// ```
/// # use scramjet::prelude::*;
/// let mut words = ["pear", "fig", "plum"];
/// nth_element_by(&Par, &mut words, 0, |a, b| a < b)?;
/// assert_eq!(words[0], "fig");
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if `n` is not below the length.
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
/// [`LawlessOrder`](crate::Error::LawlessOrder) may report a `less` that is no order; no item is lost.
#[scramjet_macros::algorithm]
pub fn nth_element_by<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    n: usize,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<()> {
    let data = data.into_range();
    check_rank(n, &data)?;
    sort_by(on, data, less)
}

/// Writes the arranged items with their band sorted, where the host may not know that band.
#[track_caller]
fn sort_band<P: Policy, T: Plain, K: Key>(
    on: &P,
    (arranged, mut data): (Vector<T, P::Space>, impl Readable<Item = T> + Writable),
    band: &CarriedBand<P::Space>,
    key: impl Fn(T) -> K + Plain,
) -> Result<()> {
    let (most, band) = (band.known().map_or(few(data.try_len()?), to_sort), band.view());
    let (items, count) = (arranged.view(), move || to_sort(band.get()));
    let inside = tabulated(most, move |i| Flagged::lazy(i < count(), || items[band.get().value.before + i]));
    let sorted = checked::sorted_selection(on, inside, (most, count), ByFunction(key))?;
    checked::for_each(on, Flow::new(items, &mut data))?;
    checked::scatter_counted(on, (sorted.rows().enumerate().map(placed(band)), None), data)
}

#[inline]
fn to_sort(WithRows { value: band, .. }: WithRows<Band>) -> usize {
    if band.ties { 0 } else { band.len }
}

fn placed<T: Plain>(band: BandView) -> impl Fn((usize, Flagged<T>)) -> Flagged<(usize, T)> + Plain {
    move |(i, row)| row.map(|item| (band.get().value.before + i, item))
}

fn check_rank(n: usize, data: &impl Range) -> Result<()> {
    let len = data.try_len()?;
    if n < len { Ok(()) } else { Err(Error::invalid_argument(format!("there is no item {n}: the length is {len}"))) }
}

/// How many keys come before the band, and how many lie in it.
#[inline]
fn sizes(WithRows { value: band, .. }: WithRows<Band>) -> (usize, usize) {
    (band.before, band.len)
}

fn with_way<T: Plain, K: Key>(key: impl Fn(T) -> K + Plain, band: BandView) -> impl Fn(T) -> (Way, T) + Plain {
    move |item| match band.get().value.side(key(item)) {
        Ordering::Less => (Way::First, item),
        Ordering::Equal => (Way::Second, item),
        Ordering::Greater => (Way::Rest, item),
    }
}
