//! A random permutation that is computed, and not stored.
//!
//! A Feistel network permutes the numbers below a power of two. Applying it again until the result is below the length
//! ("cycle walking") permutes just those. Beyond the shortest lengths, that takes under two turns on average.

use super::engine::ones;
use super::{Engine, Philox};

/// Each round changes both halves.
const ROUNDS: usize = 8;
/// Narrower halves would mix too slowly.
const FEWEST_BITS: u32 = 8;

/// A pseudo-random permutation of `0..len`, of which any item takes constant time on average.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "random_bijection")]
pub struct Permutation {
    len: usize,
    low_bits: u32,
    high_bits: u32,
    keys: [(u32, u32); ROUNDS],
    /// A Feistel network is always an even permutation. Adding an odd number is an odd one.
    turn: u64,
}

impl Permutation {
    /// The permutation for this length and seed. Those of other lengths are unrelated to it.
    #[inline]
    pub fn new(len: usize, seed: u64) -> Self {
        let bits = (usize::BITS - len.saturating_sub(1).leading_zeros()).max(FEWEST_BITS);
        let mut random = Philox::with_stream(seed, !(len as u64));
        let keys = core::array::from_fn(|_| (random.draw(), random.draw()));
        Self { len, low_bits: bits / 2, high_bits: bits - bits / 2, keys, turn: random.draw().into() }
    }

    /// The number of items.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Item `i`.
    ///
    /// # Panics
    /// If `i` is not below the length.
    #[inline]
    #[track_caller]
    pub fn at(&self, i: usize) -> usize {
        assert!(i < self.len, "index out of bounds: the len is {} but the index is {i}", self.len);
        let mut x = i as u64;
        loop {
            x = self.step(x);
            if x < self.len as u64 {
                return x as usize;
            }
        }
    }

    #[inline]
    fn step(&self, x: u64) -> u64 {
        let x = x.wrapping_add(self.turn) & ones(self.low_bits + self.high_bits);
        let (mut low, mut high) = ((x & ones(self.low_bits)) as u32, (x >> self.low_bits) as u32);
        for round in 0..ROUNDS {
            low ^= mix(high ^ self.keys[round].0) >> (32 - self.low_bits);
            high ^= mix(low ^ self.keys[round].1) >> (32 - self.high_bits);
        }
        u64::from(high) << self.low_bits | u64::from(low)
    }
}

/// A hash whose high bits depend on all of `x`.
#[inline]
fn mix(x: u32) -> u32 {
    let x = x.wrapping_mul(0x9E37_79B9);
    (x ^ (x >> 15)).wrapping_mul(0xD251_1F53)
}
