//! What all generators share.

use super::Discrete;
use crate::Plain;
use core::fmt::Debug;
use core::ops::RangeBounds;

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

    /// An integer from a range such as `1..=6`, `-10..10` or `..`, with every value equally likely.
    ///
    /// It works for integers of any width and for any engine, and is as random as the engine's words are.
    ///
    /// To draw for each item of a range, give each a stream of [`Philox`](super::Philox). A [`discard`](Self::discard)
    /// of the index does not keep items apart, because the number of words taken varies. Nor does the index serve as a
    /// seed for Thrust's engines, whose first words are far from random.
    ///
    /// # Panics
    /// If the range is empty.
    #[inline]
    #[track_caller]
    #[doc(alias = "random_range", alias = "gen_range", alias = "randint")]
    fn draw_in<T: Discrete>(&mut self, range: impl RangeBounds<T>) -> T {
        super::in_range::draw_in(self, range)
    }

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

/// How many uniform bits are taken from one word. If the number of values is no power of two, it is half of the bits,
/// so that few words are rejected.
#[inline]
pub(super) const fn bits_per_word<E: Engine>() -> u32 {
    let span = E::MAX - E::MIN;
    match span {
        0 => 1,
        _ if span & span.wrapping_add(1) == 0 => span.count_ones(),
        _ => span.ilog2() / 2 + 1,
    }
}

/// The next word, counted from the engine's least.
#[inline]
pub(super) fn draw_from_zero<E: Engine>(engine: &mut E) -> u64 {
    engine.draw().into().wrapping_sub(E::MIN) & ones(E::Word::WIDTH)
}
