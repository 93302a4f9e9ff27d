//! The floats that distributions give.

use crate::Plain;
use core::fmt::Debug;
use core::ops::{Add, Div, Mul, Sub};

/// `f32` or `f64`. This trait is sealed.
pub trait Real: Maths {}

/// The workings of [`Real`]. The functions are `libm`'s under every policy, where those of `std` are the system's.
pub trait Maths:
    Plain
    + Debug
    + PartialOrd
    + Into<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    /// The binary digits of a number.
    const PRECISION: u32;
    /// The nearest to `x`.
    fn of(x: f64) -> Self;
    /// The nearest to `n`.
    fn of_integer(n: u64) -> Self;
    /// The natural logarithm.
    fn ln_of(x: Self) -> Self;
    /// The square root.
    fn sqrt_of(x: Self) -> Self;
    /// The sine and the cosine.
    fn sin_cos_of(x: Self) -> (Self, Self);
}

macro_rules! reals {
    ($($T:ty: $ln:ident $sqrt:ident $sin:ident $cos:ident),*) => {$(
        impl Real for $T {}
        impl Maths for $T {
            const PRECISION: u32 = <$T>::MANTISSA_DIGITS;
            #[inline]
            fn of(x: f64) -> Self {
                x as Self
            }
            #[inline]
            fn of_integer(n: u64) -> Self {
                n as Self
            }
            #[inline]
            fn ln_of(x: Self) -> Self {
                libm::$ln(x)
            }
            #[inline]
            fn sqrt_of(x: Self) -> Self {
                libm::$sqrt(x)
            }
            #[inline]
            fn sin_cos_of(x: Self) -> (Self, Self) {
                (libm::$sin(x), libm::$cos(x))
            }
        }
    )*};
}
reals!(f32: logf sqrtf sinf cosf, f64: log sqrt sin cos);

/// Box and Muller's radius, for `u` from 0 up to 1.
#[inline]
pub(super) fn radius<T: Real>(u: T) -> T {
    T::sqrt_of(T::of(-2.0) * T::ln_of(T::of(1.0) - u))
}
