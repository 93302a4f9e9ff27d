//! Keys that are one number. Each maps to an unsigned integer of the same order.

use super::hash::absorb;
use super::{Digits, Key, Ordered, Steady};

macro_rules! scalar {
    ($T:ty, $digits:expr, |$x:ident| $bits:expr, $signed:expr, |$a:ident, $b:ident| $precedes:expr, $ties:expr, $bounds:expr) => {
        impl Ordered for $T {
            type Key = Self;
            const STEADY: Steady = Steady(true);
            const TIES_ARE_IDENTICAL: bool = Self::BOUNDS.is_some();
            const BOUNDS: Option<(Self, Self)> = $bounds;

            #[inline]
            fn key(self) -> Self {
                self
            }
        }

        impl Key for $T {}

        impl Digits for $T {
            const DIGITS: usize = $digits;

            #[inline]
            fn digit($x: Self, index: usize) -> u8 {
                // Flipped before the shift, the sign would make a second copy of each key for a sort to hold.
                let sign = if $signed && index + 1 == $digits { 0x80 } else { 0 };
                (($bits).wrapping_shr((index as u32).wrapping_mul(8)) as u8) ^ sign
            }
            #[inline]
            fn leading($x: Self) -> u128 {
                ($bits) as u128 ^ u128::from($signed) << (8 * $digits - 1)
            }
            #[inline]
            fn precedes($a: Self, $b: Self) -> bool {
                $precedes
            }
            #[inline]
            fn ties($a: Self, $b: Self) -> bool {
                $ties
            }
            #[inline]
            fn absorb(state: u64, $x: Self) -> u64 {
                let bits = $bits as u128;
                absorb(if $digits > 8 { absorb(state, (bits >> 64) as u64) } else { state }, bits as u64)
            }
        }
    };
}

macro_rules! integers {
    ($($T:ty as $U:ty),*) => {$(
        scalar!($T, size_of::<$T>(), |x| x as $U, <$T>::MIN != 0, |a, b| a < b, a == b, Some((<$T>::MIN, <$T>::MAX)));
    )*};
}
integers!(u8 as u8, u16 as u16, u32 as u32, u64 as u64, u128 as u128, usize as usize);
integers!(i8 as u8, i16 as u16, i32 as u32, i64 as u64, i128 as u128, isize as usize);

scalar!(bool, 1, |x| u8::from(x), false, |a, b| !a & b, a == b, Some((false, true)));
scalar!(char, 3, |x| u32::from(x), false, |a, b| a < b, a == b, Some((char::MIN, char::MAX)));

macro_rules! floats {
    ($($T:ty as $U:ty),*) => {$(
        scalar!(
            $T,
            size_of::<$T>(),
            |x| {
                let sign = <$T>::to_bits(-0.0);
                if x.is_nan() { <$U>::MAX } else if x < 0.0 { !x.to_bits() } else { x.to_bits() | sign }
            },
            false,
            |a, b| !a.ge(&b) & !a.is_nan(),
            (a == b) | (a.is_nan() & b.is_nan()),
            None
        );
    )*};
}
floats!(f32 as u32, f64 as u64);
