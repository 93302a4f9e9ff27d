//! What can be summed and multiplied.

use super::sum_words::Words;
use crate::Plain;
use std::array::from_fn;
use std::num::Wrapping;

/// A number, a `Wrapping` integer, or a tuple or an array of those. This trait is sealed.
///
/// Tuples and arrays add and multiply part by part, so one pass gives several sums. Integers overflow as `+` does.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number, or a tuple or an array of numbers",
    note = "for other types that have `+` or `*`, use `reduce(op::plus)` or `reduce(op::times)`"
)]
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Plain))]
pub trait Arithmetic: Ring + Plain {}

/// The workings of [`Arithmetic`].
pub(crate) trait Ring: Words + Plain {
    const ZERO: Self;
    const ONE: Self;
    /// Whether it holds a float, so that a long run of additions loses digits.
    const ROUNDS: bool;

    fn plus(a: Self, b: Self) -> Self;
    fn times(a: Self, b: Self) -> Self;
}

macro_rules! number {
    ($T:ty, $zero:expr, $one:expr, $rounds:expr) => {
        impl Arithmetic for $T {}
        impl Ring for $T {
            const ZERO: Self = $zero;
            const ONE: Self = $one;
            const ROUNDS: bool = $rounds;

            #[inline]
            fn plus(a: Self, b: Self) -> Self {
                a + b
            }
            #[inline]
            fn times(a: Self, b: Self) -> Self {
                a * b
            }
        }
    };
}

macro_rules! integers {
    ($($T:ty)*) => {$(
        number!($T, 0, 1, false);
        number!(Wrapping<$T>, Wrapping(0), Wrapping(1), false);
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
// Adding the negative zero changes no float, not even a zero.
number!(f32, -0.0, 1.0, true);
number!(f64, -0.0, 1.0, true);

impl<T: Arithmetic, const N: usize> Arithmetic for [T; N] {}
impl<T: Ring, const N: usize> Ring for [T; N] {
    const ZERO: Self = [T::ZERO; N];
    const ONE: Self = [T::ONE; N];
    const ROUNDS: bool = T::ROUNDS;

    #[inline]
    fn plus(a: Self, b: Self) -> Self {
        from_fn(|k| T::plus(a[k], b[k]))
    }
    #[inline]
    fn times(a: Self, b: Self) -> Self {
        from_fn(|k| T::times(a[k], b[k]))
    }
}

macro_rules! tuple {
    ($($T:ident $c:tt),+) => {
        impl<$($T: Arithmetic),+> Arithmetic for ($($T,)+) {}
        impl<$($T: Ring),+> Ring for ($($T,)+) {
            const ZERO: Self = ($($T::ZERO,)+);
            const ONE: Self = ($($T::ONE,)+);
            const ROUNDS: bool = $($T::ROUNDS)||+;

            #[inline]
            fn plus(a: Self, b: Self) -> Self {
                ($($T::plus(a.$c, b.$c),)+)
            }
            #[inline]
            fn times(a: Self, b: Self) -> Self {
                ($($T::times(a.$c, b.$c),)+)
            }
        }
    };
}
scramjet_kernels::for_each_tuple!(tuple);
