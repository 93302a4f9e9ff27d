//! Hashes of built-in keys. Keys that tie have the same hash.

use super::{Key, RADIX};

/// Odd, with the bits of the golden ratio and of the root of 3.
const MULTIPLIERS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xbb67_ae85_84ca_a73b];

/// The state of a hash after one more word. A product's low bits depend on few others, so its halves are mixed.
#[inline]
pub(super) fn absorb(state: u64, word: u64) -> u64 {
    let product = (state ^ word).wrapping_mul(MULTIPLIERS[0]);
    product ^ (product >> 32)
}

/// The hash of `key`. Each `seed` gives another function.
#[inline]
pub fn hash<K: Key>(key: K, seed: u64) -> u32 {
    (K::absorb(seed, key).wrapping_mul(MULTIPLIERS[1]) >> 32) as u32
}

/// The number of values of [`bucket`], which is ranked as a digit is.
pub const BUCKETS: usize = RADIX;

/// The high bits of a key's hash.
#[inline]
pub fn bucket<K: Key>(key: K) -> u8 {
    (hash(key, 0) >> (u32::BITS - u8::BITS)) as u8
}

/// A hash that also spreads the keys of one [`bucket`].
#[inline]
pub fn hash_within_bucket<K: Key>(key: K) -> u32 {
    hash(key, 0) << u8::BITS
}

/// A number below `len`, which does not fall as the hash rises.
#[inline]
pub fn scaled(hash: u32, len: u32) -> u32 {
    ((u64::from(hash) * u64::from(len)) >> 32) as u32
}
