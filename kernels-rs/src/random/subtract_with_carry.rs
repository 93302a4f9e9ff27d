//! Marsaglia and Zaman's lagged engine.

use super::LinearCongruential;
use super::engine::{Engine, Sealed, Word, ones};

const DEFAULT_SEED: u64 = 19_780_503;

/// The engine `x[i] = x[i - SHORT] - x[i - LONG] - borrow`, on words of `BITS` bits.
///
/// A seed is cut to a `W`, and 0 stands for the default. Each first word is one draw of a 31-bit engine, as in Thrust;
/// the C++ standard takes two for words of over 32 bits, and so gives other numbers there.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "thrust::subtract_with_carry_engine", alias = "subtract_with_carry_engine")]
pub struct SubtractWithCarry<W, const BITS: u32, const SHORT: usize, const LONG: usize> {
    /// The last `LONG` words, in a ring.
    history: [W; LONG],
    oldest: usize,
    borrow: bool,
}

/// The engine beneath [`Ranlux24`](super::Ranlux24).
#[doc(alias = "thrust::ranlux24_base", alias = "ranlux24_base")]
pub type Ranlux24Base = SubtractWithCarry<u32, 24, 10, 24>;

/// The engine beneath [`Ranlux48`](super::Ranlux48).
#[doc(alias = "thrust::ranlux48_base", alias = "ranlux48_base")]
pub type Ranlux48Base = SubtractWithCarry<u64, 48, 5, 12>;

impl<W: Word, const BITS: u32, const SHORT: usize, const LONG: usize> SubtractWithCarry<W, BITS, SHORT, LONG> {
    /// Where the word is that came `k` after the oldest. `k` is below `LONG`.
    #[inline]
    fn slot(&self, k: usize) -> usize {
        let slot = self.oldest + k;
        if slot < LONG { slot } else { slot - LONG }
    }
}

impl<W: Word, const BITS: u32, const SHORT: usize, const LONG: usize> Engine
    for SubtractWithCarry<W, BITS, SHORT, LONG>
{
    type Word = W;
    const MIN: u64 = 0;
    const MAX: u64 = ones(BITS);

    #[inline]
    fn new(seed: u64) -> Self {
        const { assert!(0 < SHORT && SHORT < LONG && 0 < BITS && BITS < W::WIDTH, "0 < SHORT < LONG, 0 < BITS < a word") }
        let seed = seed & ones(W::WIDTH);
        let seed = if seed == 0 { DEFAULT_SEED } else { seed };
        const MODULUS: u64 = 2_147_483_563;
        let mut seeder = LinearCongruential::<u32, 40014, 0, MODULUS>::new(seed % MODULUS);
        let history = core::array::from_fn(|_| W::low_bits(u64::from(seeder.draw()) & Self::MAX));
        Self { history, oldest: 0, borrow: history[LONG - 1].into() == 0 }
    }

    #[inline]
    fn draw(&mut self) -> W {
        let (near, far): (u64, u64) = (self.history[self.slot(LONG - SHORT)].into(), self.history[self.oldest].into());
        let (difference, borrow) = near.overflowing_sub(far + u64::from(self.borrow));
        let word = W::low_bits(difference & Self::MAX);
        self.history[self.oldest] = word;
        (self.oldest, self.borrow) = (self.slot(1), borrow);
        word
    }
}

impl<W: Word, const BITS: u32, const SHORT: usize, const LONG: usize> Default
    for SubtractWithCarry<W, BITS, SHORT, LONG>
{
    #[inline]
    fn default() -> Self {
        Self::new(DEFAULT_SEED)
    }
}

impl<W: Word, const BITS: u32, const SHORT: usize, const LONG: usize> PartialEq
    for SubtractWithCarry<W, BITS, SHORT, LONG>
{
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.borrow == other.borrow && (0..LONG).all(|k| self.history[self.slot(k)] == other.history[other.slot(k)])
    }
}

impl<W: Word, const BITS: u32, const SHORT: usize, const LONG: usize> Eq for SubtractWithCarry<W, BITS, SHORT, LONG> {}

impl<W, const BITS: u32, const SHORT: usize, const LONG: usize> Sealed for SubtractWithCarry<W, BITS, SHORT, LONG> {}
