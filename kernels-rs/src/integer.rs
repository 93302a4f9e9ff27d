//! The primitive integers, as counters and as indices.

use crate::Plain;

/// A primitive integer: what `counting` counts, and what indices are made of. This trait is sealed.
pub trait Integer: Steps {}

/// The workings of [`Integer`].
pub trait Steps: Plain {
    /// The largest index that the type can hold.
    const LAST_INDEX: usize;
    /// An index as this type, wrapping.
    fn from_index(index: usize) -> Self;
    /// `from + n`, wrapping.
    fn advanced(from: Self, n: usize) -> Self;
    /// How many integers lie in `from..to`, or `None` if more than `usize` can count.
    fn steps_between(from: Self, to: Self) -> Option<usize>;
    /// The integer as an index. One that is negative or too large becomes `usize::MAX`, which no range has.
    fn as_index(integer: Self) -> usize;
    /// The nearest float.
    fn as_float(integer: Self) -> f64;
    /// The float without its fraction, saturating.
    fn truncated(float: f64) -> Self;
    /// Whether the integer is negative, and its two's complement in 128 bits.
    fn sign_and_bits(integer: Self) -> (bool, u128);
    /// The integer that has the low bits of these.
    fn from_low_bits(bits: u128) -> Self;
}

/// The same number as another type, if that can hold it.
#[inline]
pub fn exactly<To: Integer>(from: impl Integer) -> Option<To> {
    let number = Steps::sign_and_bits(from);
    let to = To::from_low_bits(number.1);
    (To::sign_and_bits(to) == number).then_some(to)
}

macro_rules! integers {
    ($($T:ty)*) => {$(
        impl Integer for $T {}
        impl Steps for $T {
            const LAST_INDEX: usize = Self::MAX as usize;
            #[inline]
            fn from_index(index: usize) -> Self {
                index as Self
            }
            #[inline]
            fn advanced(from: Self, n: usize) -> Self {
                from.wrapping_add(n as Self)
            }
            #[inline]
            fn steps_between(from: Self, to: Self) -> Option<usize> {
                usize::try_from(to.max(from).abs_diff(from)).ok()
            }
            #[inline]
            fn as_index(integer: Self) -> usize {
                usize::try_from(integer).unwrap_or(usize::MAX)
            }
            #[inline]
            fn as_float(integer: Self) -> f64 {
                integer as f64
            }
            #[inline]
            fn truncated(float: f64) -> Self {
                float as Self
            }
            #[inline]
            fn sign_and_bits(integer: Self) -> (bool, u128) {
                (Self::MIN != 0 && (integer as i128) < 0, integer as u128)
            }
            #[inline]
            fn from_low_bits(bits: u128) -> Self {
                bits as Self
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
