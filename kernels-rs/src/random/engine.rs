//! What all generators share.

use crate::Plain;
use core::fmt::Debug;

/// A generator of random words. Its `Default` has the default seed of its counterpart in C++. This trait is sealed.
pub trait Engine: Sealed + Plain + Default + Debug + Eq {
    /// What it gives.
    type Word: Word;
    /// The least word, as distributions take it to be.
    const MIN: u64;
    /// The greatest word, as distributions take it to be.
    const MAX: u64;

    /// An engine at the start of the sequence for `seed`.
    fn new(seed: u64) -> Self;

    /// The next word.
    #[doc(alias = "operator()")]
    fn draw(&mut self) -> Self::Word;

    /// Skips `n` words. Unless the engine says otherwise, it takes as long as drawing them.
    #[inline]
    fn discard(&mut self, n: u64) {
        for _ in 0..n {
            self.draw();
        }
    }
}

/// Seals [`Engine`].
pub trait Sealed {}

/// `u32` or `u64`. This trait is sealed.
pub trait Word: Bits + Into<u64> {}

/// The workings of [`Word`].
pub trait Bits: Plain + Default + Debug + Eq {
    /// The width.
    const WIDTH: u32;
    /// The low bits of `x`.
    fn low_bits(x: u64) -> Self;
}

macro_rules! words {
    ($($T:ty)*) => {$(
        impl Word for $T {}
        impl Bits for $T {
            const WIDTH: u32 = <$T>::BITS;
            #[inline]
            fn low_bits(x: u64) -> Self {
                x as Self
            }
        }
    )*};
}
words!(u32 u64);

/// The number whose lowest `bits` bits are set. `bits` is at most 64.
#[inline]
pub(super) const fn ones(bits: u32) -> u64 {
    !u64::MAX.unbounded_shl(bits)
}

/// The next word, counted from the engine's least.
#[inline]
pub(super) fn draw_from_zero<E: Engine>(engine: &mut E) -> u64 {
    engine.draw().into().wrapping_sub(E::MIN) & ones(E::Word::WIDTH)
}
