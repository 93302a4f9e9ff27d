//! Lengths to try, and numbers that follow from a seed.

use super::scramble;
use proptest::prelude::*;

/// Lengths next to a power of two, up to `2^most_bits`, and any in between.
pub fn lengths(most_bits: u32) -> impl Strategy<Value = usize> {
    let near_a_power = (0..=most_bits, 0..3usize).prop_map(|(bits, step)| (1 << bits) + step - 1);
    prop_oneof![near_a_power, 0..1usize << most_bits]
}

/// Lengths around those of a warp, of a tile and of several.
pub fn lengths_near_tiles() -> impl Strategy<Value = usize> {
    prop_oneof![0..70usize, 2040..2056usize, 4090..4100usize, 9000..20_000usize]
}

pub fn hash(x: u64) -> u32 {
    let x = (x ^ (x >> 29)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((x ^ (x >> 32)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
}

pub fn words(len: usize, seed: u32) -> Vec<u32> {
    (0..len as u64).map(|i| hash(u64::from(seed) << 32 | i)).collect()
}

/// Keys that are all equal, few, skewed, distinct, rising or falling.
pub fn keys_of(shape: usize, len: usize, seed: u32) -> Vec<u32> {
    let key = |i: u32| {
        let random = scramble(seed ^ i);
        [7, random % 5, (random % 1000) >> (random >> 28), random, i / 2, !(i / 3)][shape]
    };
    (0..len as u32).map(key).collect()
}

/// Random bits that depend on nothing else.
pub fn random_bits(seed: u64, i: usize) -> u64 {
    let mix = |x: u64| (x ^ (x >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mix(mix(mix(seed).wrapping_add(i as u64))) >> 16
}

/// `len` random numbers below `limit`.
pub fn numbers(seed: u64, len: usize, limit: u32) -> Vec<u32> {
    (0..len).map(|i| (random_bits(seed, i) % u64::from(limit)) as u32).collect()
}
