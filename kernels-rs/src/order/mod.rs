//! The default order, the digits that radix sort reads, and hashes that agree with that order.

mod compound;
#[cfg(feature = "half")]
mod half;
mod hash;
mod key_of;
mod scalar;

pub use hash::{BUCKETS, bucket, hash, hash_within_bucket, scaled};
pub use key_of::{ByFirst, ByFunction, ByHash, KeyOf, Whole};

use crate::Plain;
use sealed::Steady;

/// A type with a default order: numbers, `bool`, `char`, and tuples, arrays and `Reverse` of them.
///
/// Floats are in NumPy's order: the two zeros are equal, and every NaN comes last. A type of your own maps itself to a
/// built-in key, such as a tuple of its fields.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no default order",
    note = "use the `_on` form with a key function, or the `_by` form with `less`, or implement `Ordered`"
)]
pub trait Ordered: Plain {
    /// The built-in type that orders this one.
    type Key: Key;

    /// The key of this value. It should be the same on every call.
    fn key(self) -> Self::Key;

    #[doc(hidden)]
    const STEADY: Steady = Steady(false);

    /// Whether values whose keys tie cannot be told apart, so that any of them can stand for a group.
    #[doc(hidden)]
    const TIES_ARE_IDENTICAL: bool = false;

    /// The least and the greatest value, if they are known and no other ties with either.
    #[doc(hidden)]
    const BOUNDS: Option<(Self, Self)> = None;
}

mod sealed {
    /// Whether a `key` method is known to give the same answer every time. Radix sort then writes without a check, so
    /// no other crate must be able to name this type, and with it to make the claim.
    #[derive(Clone, Copy, Debug)]
    pub struct Steady(pub(super) bool);
}

/// A built-in key, which radix sort can take apart. This trait is sealed.
pub trait Key: Digits + Ordered<Key = Self> {}

/// The values that one digit can take.
pub const RADIX: usize = 256;

/// The workings of [`Key`]. Comparing keys gives the same order as comparing their digits.
pub trait Digits: Plain {
    /// The length of the key in digits.
    const DIGITS: usize;
    /// The digit at `index`, which counts from the least significant and is below `DIGITS`.
    fn digit(key: Self, index: usize) -> u8;
    /// The most significant digits as one number: all of them, or the first 16.
    #[inline]
    fn leading(key: Self) -> u128 {
        let places = Self::DIGITS.saturating_sub(size_of::<u128>())..Self::DIGITS;
        places.rev().fold(0, |number, place| number << 8 | u128::from(Self::digit(key, place)))
    }
    /// Whether `a` comes before `b`.
    fn precedes(a: Self, b: Self) -> bool;
    /// Whether neither comes before the other.
    fn ties(a: Self, b: Self) -> bool;
    /// The state of a [`hash()`] after this key.
    fn absorb(state: u64, key: Self) -> u64;
}

/// The greatest number that [`Digits::leading`] can give.
pub const fn greatest_leading<K: Digits>() -> u128 {
    if K::DIGITS >= size_of::<u128>() { u128::MAX } else { (1 << (8 * K::DIGITS)) - 1 }
}

/// Whether `a` comes before `b` in the default order.
#[inline]
pub fn less<T: Ordered>(a: T, b: T) -> bool {
    Digits::precedes(a.key(), b.key())
}
