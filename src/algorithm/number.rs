//! The primitive numbers, as terms of a sequence.

use crate::Plain;
use crate::algorithm::bins::Binned;

/// A primitive integer or float: what [`sequence`](crate::sequence) writes. This trait is sealed.
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Plain))]
pub trait Number: Terms + Binned {}

/// The workings of [`Number`].
pub(crate) trait Terms: Plain {
    /// `start + i * step`. Integers wrap.
    fn term(start: Self, step: Self, i: usize) -> Self;
}

macro_rules! numbers {
    ($($T:ty)*, |$start:ident, $step:ident, $i:ident| $term:expr) => {$(
        impl Number for $T {}
        impl Terms for $T {
            #[inline]
            fn term($start: Self, $step: Self, $i: usize) -> Self {
                $term
            }
        }
    )*};
}
numbers!(u8 u16 u32 u64 u128 usize, |start, step, i| start.wrapping_add(step.wrapping_mul(i as Self)));
numbers!(i8 i16 i32 i64 i128 isize, |start, step, i| start.wrapping_add(step.wrapping_mul(i as Self)));
numbers!(f32 f64, |start, step, i| start + step * i as Self);
