//! The engines as generators for `rand` and `rand_distr`.

use super::engine::{bits_per_word, draw_from_zero, ones};
use super::{
    DiscardBlock, Engine, LinearCongruential, LinearFeedbackShift, Philox, SubtractWithCarry, Word, XorCombine,
};
use rand_core::{Infallible, SeedableRng, TryRng};

/// An engine that is stuck on a word which must be rejected still gets an answer, after this many draws.
const MOST_TRIES: usize = 64;

/// A number whose lowest `wanted` bits are uniform, from as many words as it takes. The first gives the lowest.
#[inline]
fn bits<E: Engine>(engine: &mut E, wanted: u32) -> u64 {
    let span = E::MAX - E::MIN;
    let is_whole = span & span.wrapping_add(1) == 0;
    let each = const { bits_per_word::<E>() };
    let mut bits = 0;
    for k in 0..wanted.div_ceil(each) {
        let mut words = (0..MOST_TRIES).map(|_| draw_from_zero(engine));
        let word = words.find(|word| is_whole || word | ones(each) <= span).unwrap_or(0);
        bits |= (word & ones(each)) << (k * each);
    }
    bits
}

macro_rules! rand_traits {
    ($([$($parameters:tt)*] $E:ty;)*) => {$(
        impl<$($parameters)*> TryRng for $E {
            type Error = Infallible;

            #[inline]
            fn try_next_u32(&mut self) -> Result<u32, Infallible> {
                Ok(bits(self, 32) as u32)
            }
            #[inline]
            fn try_next_u64(&mut self) -> Result<u64, Infallible> {
                Ok(bits(self, 64))
            }
            #[inline]
            fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
                rand_core::utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
            }
        }

        /// The seed is that of [`Engine::new`], as it is, or in little-endian bytes.
        impl<$($parameters)*> SeedableRng for $E {
            type Seed = [u8; 8];

            #[inline]
            fn from_seed(seed: [u8; 8]) -> Self {
                Self::new(u64::from_le_bytes(seed))
            }
            #[inline]
            fn seed_from_u64(seed: u64) -> Self {
                Self::new(seed)
            }
        }
    )*};
}
rand_traits! {
    [] Philox;
    [W: Word, const A: u64, const C: u64, const M: u64] LinearCongruential<W, A, C, M>;
    [W: Word, const BITS: u32, const K: u32, const Q: u32, const S: u32] LinearFeedbackShift<W, BITS, K, Q, S>;
    [W: Word, const BITS: u32, const SHORT: usize, const LONG: usize] SubtractWithCarry<W, BITS, SHORT, LONG>;
    [E: Engine, const BLOCK: u64, const USED: u64] DiscardBlock<E, BLOCK, USED>;
    [A: Engine, const SHIFT_A: u32, B: Engine<Word = A::Word>, const SHIFT_B: u32] XorCombine<A, SHIFT_A, B, SHIFT_B>;
}
