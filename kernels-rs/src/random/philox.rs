//! The counter-based generator: each block of four words is a keyed hash of its own number.

use super::engine::{Engine, Sealed};
use super::real::{Real, radius};
use core::f64::consts::PI;

const ROUNDS: usize = 10;
const MULTIPLIERS: [u64; 2] = [0xD251_1F53, 0xCD9E_8D57];
const KEY_STEPS: [u32; 2] = [0x9E37_79B9, 0xBB67_AE85];

/// Philox4x32-10, by Salmon, Moraes, Dror and Shaw. It is not for cryptography.
///
/// A seed has 2^64 independent streams of 2^66 words each. Making a generator and [`discard`](Engine::discard) take
/// constant time, so give each item a stream of its own. Stream 0 of a 32-bit seed is C++'s `philox4x32`.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "philox4x32", alias = "curandStatePhilox4_32_10_t")]
pub struct Philox {
    seed: u64,
    stream: u64,
    /// The next word is number `offset` of this block.
    block: u64,
    offset: u32,
    /// That block, once it has been computed. Pairs of words, unlike an array, stay in registers when one is chosen.
    words: Option<(u64, u64)>,
}

impl Philox {
    /// A generator at the start of one of the streams of `seed`.
    #[inline]
    pub fn with_stream(seed: u64, stream: u64) -> Self {
        Self { seed, stream, block: 0, offset: 0, words: None }
    }

    /// A number from 0 up to but not including 1, with every digit random. An `f32` takes one word, and an `f64` two.
    #[inline]
    pub fn uniform<T: Real>(&mut self) -> T {
        let bits = if T::PRECISION <= 32 { u64::from(self.draw()) << 32 } else { self.draw_two() };
        T::of_integer(bits >> (64 - T::PRECISION)) / T::of_integer(1 << T::PRECISION)
    }

    /// A normal number with mean 0 and deviation 1, by Box and Muller. An `f32` takes two words, and an `f64` four.
    #[inline]
    pub fn normal<T: Real>(&mut self) -> T {
        let radius = radius(self.uniform::<T>());
        // Half a turn gives each value of the sine as often as a whole one does.
        radius * small_sine(T::of(PI) * (self.uniform::<T>() - T::of(0.5)))
    }

    /// An integer below `n`. It takes four words, and no value is likelier than another by more than 1 in 2^64.
    /// [`draw_in`](Engine::draw_in) takes any range of any integer type.
    ///
    /// # Panics
    /// If `n` is 0.
    #[inline]
    #[track_caller]
    pub fn below(&mut self, n: u64) -> u64 {
        assert!(n > 0, "no integer is below 0");
        let (low, high) = (u128::from(self.draw_two()), u128::from(self.draw_two()));
        ((high * u128::from(n) + ((low * u128::from(n)) >> 64)) >> 64) as u64
    }

    #[inline]
    fn draw_two(&mut self) -> u64 {
        join(self.draw(), self.draw())
    }

    #[inline]
    fn hash(&self) -> (u64, u64) {
        let ((mut a, mut b), (mut c, mut d), mut key) = (split(self.block), split(self.stream), split(self.seed));
        for _ in 0..ROUNDS {
            let (of_a, of_c) = (split(MULTIPLIERS[0] * u64::from(a)), split(MULTIPLIERS[1] * u64::from(c)));
            (a, b, c, d) = (of_c.1 ^ b ^ key.0, of_c.0, of_a.1 ^ d ^ key.1, of_a.0);
            key = (key.0.wrapping_add(KEY_STEPS[0]), key.1.wrapping_add(KEY_STEPS[1]));
        }
        (join(a, b), join(c, d))
    }
}

impl Engine for Philox {
    type Word = u32;
    const MIN: u64 = 0;
    const MAX: u64 = u32::MAX as u64;

    #[inline]
    fn new(seed: u64) -> Self {
        Self::with_stream(seed, 0)
    }

    #[inline]
    fn draw(&mut self) -> u32 {
        let words = self.words.unwrap_or_else(|| self.hash());
        let word = (if self.offset < 2 { words.0 } else { words.1 }) >> (32 * (self.offset % 2));
        self.words = Some(words);
        self.discard(1);
        word as u32
    }

    #[inline]
    fn discard(&mut self, n: u64) {
        let offset = self.offset + (n % 4) as u32;
        let blocks = n / 4 + u64::from(offset / 4);
        (self.block, self.offset) = (self.block.wrapping_add(blocks), offset % 4);
        if blocks > 0 {
            self.words = None;
        }
    }
}

impl Default for Philox {
    #[inline]
    fn default() -> Self {
        Self::new(20_111_115)
    }
}

impl PartialEq for Philox {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.seed, self.stream, self.block, self.offset) == (other.seed, other.stream, other.block, other.offset)
    }
}

impl Eq for Philox {}

impl Sealed for Philox {}

/// The low and the high half.
#[inline]
fn split(x: u64) -> (u32, u32) {
    (x as u32, (x >> 32) as u32)
}

#[inline]
fn join(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

/// The sine of at most a quarter turn, by Taylor's series. `libm`'s needs a table in local memory for large angles.
#[inline]
fn small_sine<T: Real>(x: T) -> T {
    let terms = if T::PRECISION <= 32 { 6 } else { 10 };
    let mut sum = T::of(1.0);
    for k in (1..terms + 1).rev() {
        sum = T::of(1.0) - x * x * T::of(1.0 / f64::from(2 * k * (2 * k + 1))) * sum;
    }
    x * sum
}
