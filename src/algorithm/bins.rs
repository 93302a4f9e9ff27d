//! The arithmetic of equal bins. Finding a bin takes no division.

use crate::Plain;
use crate::base::ceiling::Ceiling;
use scramjet_kernels::thread::path::bisect;
use std::num::NonZeroU32;
use std::ops::Bound::{self, Excluded, Included, Unbounded};

/// A number whose spans can be cut into equal bins.
pub(crate) trait Binned: Plain {
    /// A span and its bins.
    type Even: Plain;
    /// Cuts a span into bins, unless it is empty or has no end.
    fn even(start: Bound<Self>, end: Bound<Self>, bins: NonZeroU32) -> Option<Self::Even>;
    /// The bin of an item, if it lies in the span.
    fn bin(even: &Self::Even, item: Self) -> Option<u32>;
}

/// The integers from `first` to `first + most`.
#[derive(Clone, Copy)]
pub struct Integers<U, C> {
    first: U,
    most: U,
    cut: C,
}

/// Gives `offset * bins / (most + 1)` for spans of up to 64 bits, by a reciprocal that is at most one bin short.
#[derive(Clone, Copy)]
pub struct Narrow {
    bins: u32,
    scale: u128,
}

impl Narrow {
    fn new(most: u128, bins: u32) -> Self {
        Self { bins, scale: (u128::from(bins) << 64) / (most + 1) }
    }

    #[inline]
    fn bin(self, most: u128, offset: u128) -> u32 {
        let bin = (offset.wrapping_mul(self.scale) >> 64) as u32;
        let next_edge = (u128::from(bin) + 1).wrapping_mul(most + 1);
        bin + u32::from(next_edge <= offset.wrapping_mul(self.bins.into()))
    }
}

/// The same for spans of 128 bits, by a search among the edges. The span is `whole * bins + rest`.
#[derive(Clone, Copy)]
pub struct Wide {
    bins: u32,
    whole: u128,
    rest: u128,
}

impl Wide {
    fn new(most: u128, bins: u32) -> Self {
        Self { bins, whole: most / u128::from(bins), rest: most % u128::from(bins) + 1 }
    }

    #[inline]
    fn bin(self, _: u128, offset: u128) -> u32 {
        let is_passed = |edge: u128| {
            let over = offset.checked_sub(edge.wrapping_mul(self.whole));
            over.is_some_and(|over| edge.wrapping_mul(self.rest) <= over.min(edge).wrapping_mul(self.bins.into()))
        };
        bisect(1, self.bins, |edge| is_passed(edge.into())) - 1
    }
}

macro_rules! integers {
    ($Cut:ty: $($T:ty as $U:ty),*) => {$(
        impl Binned for $T {
            type Even = Integers<$U, $Cut>;

            fn even(start: Bound<Self>, end: Bound<Self>, bins: NonZeroU32) -> Option<Self::Even> {
                let first = match start {
                    Included(first) => first,
                    Excluded(before) => before.checked_add(1)?,
                    Unbounded => Self::MIN,
                };
                let last = match end {
                    Included(last) => last,
                    Excluded(after) => after.checked_sub(1)?,
                    Unbounded => Self::MAX,
                };
                let most = (first <= last).then(|| last.abs_diff(first))?;
                Some(Integers { first: first as $U, most, cut: <$Cut>::new(most as u128, bins.get()) })
            }

            #[inline]
            fn bin(even: &Self::Even, item: Self) -> Option<u32> {
                let offset = (item as $U).wrapping_sub(even.first);
                (offset <= even.most).then(|| even.cut.bin(even.most as u128, offset as u128))
            }
        }
    )*};
}
integers!(Narrow: u8 as u8, u16 as u16, u32 as u32, u64 as u64, usize as usize);
integers!(Narrow: i8 as u8, i16 as u16, i32 as u32, i64 as u64, isize as usize);
integers!(Wide: u128 as u128, i128 as u128);

/// The floats from `first` to `last`. The bin is `(item * zoom - origin) * scale`.
#[derive(Clone, Copy)]
pub struct Floats<F> {
    first: F,
    last: F,
    /// A power of two that keeps the width of the span and the scale finite.
    zoom: F,
    origin: F,
    scale: F,
    /// Rounded down, if it has too many digits.
    last_bin: Ceiling<F>,
}

macro_rules! floats {
    ($($F:ty),*) => {$(
        impl Binned for $F {
            type Even = Floats<$F>;

            fn even(start: Bound<Self>, end: Bound<Self>, bins: NonZeroU32) -> Option<Self::Even> {
                let (Included(low) | Excluded(low), Included(high) | Excluded(high)) = (start, end) else { return None };
                let first = if matches!(start, Excluded(_)) { low.next_up() } else { low };
                let last = if matches!(end, Excluded(_)) { high.next_down() } else { high };
                let (count, last_bin) = (bins.get() as Self, Ceiling::<Self>::new(bins.get() - 1));
                [1.0, 0.25, (1u128 << 100) as Self].into_iter().find_map(|zoom| {
                    let (origin, width) = (low * zoom, high * zoom - low * zoom);
                    // The scale is rounded up, so that an item right on an edge falls in the bin that starts there.
                    let scale = count / width;
                    let scale = if scale.mul_add(width, -count) < 0.0 { scale.next_up() } else { scale };
                    let even = Floats { first, last, zoom, origin, scale, last_bin };
                    (width > 0.0 && width.is_finite() && scale.is_finite()).then_some(even)
                })
            }

            #[inline]
            fn bin(even: &Self::Even, item: Self) -> Option<u32> {
                let bin = even.last_bin.clamp((item * even.zoom - even.origin) * even.scale);
                ((even.first <= item) & (item <= even.last)).then_some(bin)
            }
        }
    )*};
}
floats!(f32, f64);
