//! The engine that multiplies and adds.

use super::engine::{Engine, Sealed, Word, ones};

/// The engine `x = (A * x + C) % M`, where an `M` of 0 stands for one more than the greatest `W`.
///
/// A seed is cut to a `W`. [`discard`](Engine::discard) takes logarithmic time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "thrust::linear_congruential_engine", alias = "linear_congruential_engine")]
pub struct LinearCongruential<W, const A: u64, const C: u64, const M: u64>(W);

/// Park and Miller's "minimal standard" of 1988.
#[doc(alias = "thrust::minstd_rand0", alias = "minstd_rand0")]
pub type MinstdRand0 = LinearCongruential<u32, 16807, 0, 2_147_483_647>;

/// The "minimal standard" with the multiplier of 1993.
#[doc(alias = "thrust::minstd_rand", alias = "minstd_rand")]
pub type MinstdRand = LinearCongruential<u32, 48271, 0, 2_147_483_647>;

/// Thrust's default engine. For new code, [`Philox`](super::Philox) is better.
#[doc(alias = "thrust::default_random_engine", alias = "default_random_engine")]
pub type DefaultRandomEngine = MinstdRand;

impl<W: Word, const A: u64, const C: u64, const M: u64> LinearCongruential<W, A, C, M> {
    /// `a * x + c` under the modulus. Each of them fits in a `W`.
    #[inline]
    fn affine(a: u64, x: u64, c: u64) -> u64 {
        if M == 0 {
            a.wrapping_mul(x).wrapping_add(c) & ones(W::WIDTH)
        } else if W::WIDTH == 32 {
            (a * x + c) % M
        } else {
            ((u128::from(a) * u128::from(x) + u128::from(c)) % u128::from(M)) as u64
        }
    }
}

impl<W: Word, const A: u64, const C: u64, const M: u64> Engine for LinearCongruential<W, A, C, M> {
    type Word = W;
    const MIN: u64 = (C == 0) as u64;
    const MAX: u64 = M.wrapping_sub(1) & ones(W::WIDTH);

    #[inline]
    fn new(seed: u64) -> Self {
        const { assert!(M <= ones(W::WIDTH) && A <= Self::MAX && C <= Self::MAX, "A and C must be below M, in a word") }
        Self(W::low_bits(Self::affine(1, seed & ones(W::WIDTH), 0).max(Self::MIN)))
    }

    #[inline]
    fn draw(&mut self) -> W {
        self.0 = W::low_bits(Self::affine(A, self.0.into(), C));
        self.0
    }

    #[inline]
    fn discard(&mut self, mut n: u64) {
        // In round k, `(a, c)` makes 2^k steps at once.
        let (mut x, mut a, mut c) = (self.0.into(), A, C);
        while n > 0 {
            if n & 1 == 1 {
                x = Self::affine(a, x, c);
            }
            (a, c, n) = (Self::affine(a, a, 0), Self::affine(a, c, c), n >> 1);
        }
        self.0 = W::low_bits(x);
    }
}

impl<W: Word, const A: u64, const C: u64, const M: u64> Default for LinearCongruential<W, A, C, M> {
    #[inline]
    fn default() -> Self {
        Self::new(1)
    }
}

impl<W, const A: u64, const C: u64, const M: u64> Sealed for LinearCongruential<W, A, C, M> {}
