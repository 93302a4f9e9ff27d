//! How many items fall in each bin.

use super::search::{locate, not_after};
use crate::algorithm::bins::Binned;
use crate::range::{Input, Output, Range, WithPrevious};
use crate::{Error, Integer, Number, Ordered, Plain, Policy, Result, checked, op};
use scramjet_kernels::integer::Steps;
use std::ops::RangeBounds;

/// Writes how often each of the numbers `0..bins` occurs. Other numbers are not counted.
///
/// Like every histogram, it overwrites the first `bins` slots of the output. It counts in them, unless they lie
/// behind an adaptor such as `map_write`; it then takes 8 bytes of scratch for each.
///
/// With a `map` it makes any histogram, such as one for each channel of an image in a single pass:
///
/// ```
/// # use scramjet::prelude::*;
/// let (rgb, mut counts) = ([0u8, 200, 255, 10, 20, 130], [0; 6]);
/// let bins = zip((counting(0), &rgb)).map(|(i, level)| i % 3 * 2 + usize::from(level) / 128);
/// bincount(&Par, bins, &mut counts, 6)?;
/// assert_eq!(counts, [2, 0, 1, 1, 0, 2]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](Error::OutputTooShort) if there are more bins than slots.
#[doc(alias = "histogram")]
#[scramjet_macros::algorithm]
pub fn bincount<P: Policy, I: Integer>(
    on: &P,
    input: impl Input<P::Space, Item = I>,
    out: impl Output<P::Space, Item = usize>,
    bins: usize,
) -> Result<()> {
    checked::histogram(on, input.into_range().map(Steps::as_index), out.into_range(), bins)
}

/// Cuts `span` into `bins` equal parts, and writes how many items fall in each. Other items, and NaN, are not counted.
///
/// A bin holds its lower edge. Integers are binned exactly: `a..=b` is `a..b + 1`, and `..` is every value of the type.
/// For floats, `a..=b` adds `b` to the last bin. A float that is within rounding of an edge may fall on either side of
/// it, though on the same under every policy; [`histogram_by_edges`] leaves no such doubt.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut counts = [0; 3];
/// histogram_even(&Par, &[0, 3, 4, 6, 7, 9], &mut counts, 3, 0..10)?;
/// assert_eq!(counts, [2, 2, 2]);
///
/// // One channel of an image.
/// let rgb = [0u8, 200, 255, 10, 20, 130];
/// histogram_even(&Par, rgb.as_slice().into_range().skip(1).step_by(3), &mut counts, 3, ..)?;
/// assert_eq!(counts, [1, 0, 1]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](Error::InvalidArgument) if `bins` is not from 1 to 2^32 - 1, or `span` is empty or not finite.
/// [`OutputTooShort`](Error::OutputTooShort) if there are more bins than slots.
#[doc(alias = "cub::DeviceHistogram::HistogramEven", alias = "MultiHistogramEven")]
#[doc(alias = "cub::DeviceHistogram::MultiHistogramEven")]
#[scramjet_macros::algorithm]
pub fn histogram_even<P: Policy, T: Number>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = usize>,
    bins: usize,
    span: impl RangeBounds<T>,
) -> Result<()> {
    let count = u32::try_from(bins).ok().and_then(|count| count.try_into().ok());
    let count = count.ok_or_else(|| Error::invalid_argument(format!("{bins} bins: there must be 1 to 2^32 - 1")))?;
    let even = Binned::even(span.start_bound().cloned(), span.end_bound().cloned(), count)
        .ok_or_else(|| Error::invalid_argument("the span of a histogram must be finite, and end above its start"))?;
    checked::histogram(on, input.into_range().map(even_bin(even)), out.into_range(), bins)
}

/// Writes how many items lie from each edge up to, but not including, the next. Other items are not counted.
///
/// So there is one bin fewer than edges. NaN comes after every edge, and is never counted.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut counts = [0; 2];
/// histogram_by_edges(&Par, &[0.5, 1.0, 9.0, 10.0, f64::NAN], &[0.0, 1.0, 10.0], &mut counts)?;
/// assert_eq!(counts, [1, 2]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](Error::InvalidArgument) if there is no edge, or one lies below the one before.
/// [`OutputTooShort`](Error::OutputTooShort) if there are more bins than slots.
#[doc(alias = "cub::DeviceHistogram::HistogramRange", alias = "MultiHistogramRange")]
#[doc(alias = "cub::DeviceHistogram::MultiHistogramRange")]
#[scramjet_macros::algorithm]
pub fn histogram_by_edges<P: Policy, T: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    edges: impl Input<P::Space, Item = T>,
    out: impl Output<P::Space, Item = usize>,
) -> Result<()> {
    let edges = edges.into_range();
    let bins = edges.try_len()?.checked_sub(1).ok_or_else(|| Error::invalid_argument("a histogram needs an edge"))?;
    if let Some(i) = checked::find(on, WithPrevious(edges).map(falls))? {
        return Err(Error::invalid_argument(format!("edge {i} of the histogram lies below the one before it")));
    }
    let numbers = input.into_range().map(locate(edges, bins + 1, not_after(op::less))).map(bin_below);
    checked::histogram(on, numbers, out.into_range(), bins)
}

fn even_bin<T: Binned>(even: T::Even) -> impl Fn(T) -> usize + Plain {
    move |item| Binned::bin(&even, item).unwrap_or(u32::MAX) as usize
}

fn falls<T: Ordered>((previous, edge): (Option<T>, T)) -> bool {
    previous.is_some_and(|previous| op::less(edge, previous))
}

fn bin_below<T>((edges_passed, _): (usize, T)) -> usize {
    edges_passed.wrapping_sub(1)
}
