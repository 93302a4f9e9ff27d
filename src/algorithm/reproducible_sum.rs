//! A sum of floats that does not depend on their order.
//!
//! The number line is cut into bins at fixed powers of two, and each item into its slices of those bins. Slices are
//! added as integers, which is exact. Only the highest three bins that the largest item needs are kept, and they are
//! the same whichever item comes first. The idea is from Demmel and Nguyen, "Parallel Reproducible Summation" (2015).

use crate::base::limits::within;
use crate::range::Input;
use crate::range::sealed::Readable;
use crate::{Plain, Policy, Result, checked};

/// The sum of the items, with the same bits under every policy, on every GPU and in any order of the items.
///
/// Each item is first rounded to a grid that only the largest magnitude decides. That moves it by at most 2^-44 of that
/// magnitude for `f32`, and 2^-102 for `f64`. The sum of those is exact, and is rounded once. So it overflows only if
/// the result does, and is more accurate than [`reduce`](crate::reduce).
///
/// A sum that is zero is `+0.0`. If an item is NaN, or there are both infinities, the sum is [`f32::NAN`] or
/// [`f64::NAN`].
///
/// ```
/// # use scramjet::prelude::*;
/// use scramjet::reproducible_sum;
///
/// assert_eq!(reproducible_sum(&Par, &[1e8f32, 1.0, -1e8])?, 1.0);
/// assert_eq!(reproducible_sum(&Seq, &[1.0f32, -1e8, 1e8])?, 1.0);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
/// [`LimitExceeded`](crate::Error::LimitExceeded) for more than 2^41 items of `f32`.
#[doc(alias = "gpu_to_gpu", alias = "fsum")]
#[scramjet_macros::algorithm]
pub fn reproducible_sum<P: Policy, T: Float>(on: &P, input: impl Input<P::Space, Item = T>) -> Result<T> {
    total_of_partial_sums(&[partial_sum(on, input.into_range())?])
}

/// The number of some items and their bins, as integers that can go to another machine.
pub type PartialSum = [i128; 6];

/// What some of the items add to a [`reproducible_sum`].
#[track_caller]
pub(crate) fn partial_sum<T: Float>(on: &impl Policy, input: impl Readable<Item = T>) -> Result<PartialSum> {
    let len = input.try_len()?;
    within(ITEMS, len, T::MOST_ITEMS)?;
    checked::fold(on, input, (T::EMPTY, usize::MAX), T::add, T::merge).map(|bins| T::packed(len, bins))
}

/// The [`reproducible_sum`] of all those items.
pub fn total_of_partial_sums<T: Float>(sums: &[PartialSum]) -> Result<T> {
    within(ITEMS, sums.iter().fold(0, |len: usize, sum| len.saturating_add(sum[0] as usize)), T::MOST_ITEMS)?;
    Ok(T::total(sums.iter().map(T::unpacked).fold(T::EMPTY, T::merge)))
}

const ITEMS: &str = "items in a reproducible sum";

/// `f32` or `f64`: what [`reproducible_sum`] adds. This trait is sealed.
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Plain))]
pub trait Float: Sliced {}

/// The workings of [`Float`].
pub(crate) trait Sliced: Plain {
    type Bins: Plain;
    const EMPTY: Self::Bins;
    /// With more, a bin could overflow.
    const MOST_ITEMS: usize;

    fn add(bins: &mut Self::Bins, item: Self);
    fn merge(a: Self::Bins, b: Self::Bins) -> Self::Bins;
    fn total(bins: Self::Bins) -> Self;
    fn packed(len: usize, bins: Self::Bins) -> PartialSum;
    fn unpacked(sum: &PartialSum) -> Self::Bins;
}

/// Three adjacent bins.
#[derive(Clone, Copy)]
pub(crate) struct Bins<T, Sum> {
    /// The power of two that makes the unit of the highest bin 1.
    scale: T,
    /// The sum of the items that are not finite.
    special: T,
    /// In units of each bin, from the highest down.
    sums: [Sum; 3],
}

/// A bin has `$width` bits, and the unit of the lowest of all is the least float.
macro_rules! sliced {
    ($T:ident, $Slice:ty, $Sum:ty, $width:literal, $most:expr) => {
        impl Bins<$T, $Sum> {
            /// The unit of a bin, in units of the next higher.
            const STEP: $T = 1.0 / (1u64 << $width) as $T;
            /// In a sum with this, a slice is rounded to an integer, which stands in the low bits.
            const ROUNDER: $T = 1.5 / $T::EPSILON;

            #[inline]
            fn holds(&self, item: $T) -> bool {
                (item * self.scale).abs() < 0.5 / Self::STEP
            }

            #[inline]
            fn move_up(&mut self) {
                (self.scale, self.sums) = (self.scale * Self::STEP, [0, self.sums[0], self.sums[1]]);
            }
        }

        impl Float for $T {}

        impl Sliced for $T {
            type Bins = Bins<$T, $Sum>;
            const EMPTY: Self::Bins =
                Bins { scale: Self::Bins::STEP * Self::Bins::STEP / $T::from_bits(1), special: 0.0, sums: [0; 3] };
            const MOST_ITEMS: usize = $most;

            #[inline]
            fn add(bins: &mut Self::Bins, item: Self) {
                while !bins.holds(item) {
                    if !item.is_finite() {
                        return bins.special += item;
                    }
                    bins.move_up();
                }
                let (mut rest, mut rounder) = (item * bins.scale, Self::Bins::ROUNDER);
                for sum in &mut bins.sums {
                    let rounded = rest + rounder;
                    *sum = sum.wrapping_add((rounded.to_bits().wrapping_sub(rounder.to_bits()) as $Slice).into());
                    (rest, rounder) = (rest - (rounded - rounder), rounder * Self::Bins::STEP);
                }
            }

            #[inline]
            fn merge(a: Self::Bins, b: Self::Bins) -> Self::Bins {
                let (high, mut low) = if a.scale < b.scale { (a, b) } else { (b, a) };
                for _ in 0..low.sums.len() {
                    if low.scale > high.scale {
                        low.move_up();
                    }
                }
                let sums = core::array::from_fn(|k| high.sums[k].wrapping_add(low.sums[k]));
                Bins { scale: high.scale, special: a.special + b.special, sums }
            }

            fn total(Bins { scale, special, sums }: Self::Bins) -> Self {
                if special != 0.0 {
                    return if special.is_nan() { $T::NAN } else { special };
                }
                let (leading, lower_bins) = joined(sums.map(i128::from), $width);
                (0..lower_bins).fold(leading as $T, |total, _| total * Self::Bins::STEP) / scale
            }

            fn packed(len: usize, Bins { scale, special, sums }: Self::Bins) -> PartialSum {
                let [high, middle, low] = sums.map(i128::from);
                [len as i128, scale.to_bits().into(), special.to_bits().into(), high, middle, low]
            }

            fn unpacked(&[_, scale, special, sums @ ..]: &PartialSum) -> Self::Bins {
                let [scale, special] = [scale, special].map(|bits| $T::from_bits(bits as _));
                Bins { scale, special, sums: sums.map(|sum| sum as $Sum) }
            }
        }
    };
}
sliced!(f32, i32, i64, 22, 2usize.saturating_pow(41));
sliced!(f64, i64, i128, 51, usize::MAX);

/// The sums as one integer, and how many bins below the highest it includes. It rounds as the exact value would: if a
/// bin has no room in it, it has many more bits than a float, and its last says whether anything is left out.
fn joined([high, middle, low]: [i128; 3], width: u32) -> (i128, usize) {
    let (middle, mask) = (middle + (low >> width), (1 << width) - 1);
    [middle & mask, low & mask].into_iter().fold((high + (middle >> width), 0), |(leading, bins), next| {
        let has_room = leading.unsigned_abs() < 1 << (i128::BITS - 2 - width);
        if has_room { (leading << width | next, bins + 1) } else { (leading | i128::from(next != 0), bins) }
    })
}
