//! The inputs. Item `i` of an array is a function of its seed and `i`, so it can be had anywhere without the array.

/// Mixes the bits of a number.
#[inline]
pub fn splitmix64(x: u64) -> u64 {
    let x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// The key at a position, in the benchmarks of streaming and of clusters.
#[inline]
pub fn mixed(i: usize) -> u64 {
    let x = (i as u64).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (x ^ x >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// Random bits. Narrower items take the low ones.
#[inline]
pub fn bits(seed: u64, i: usize) -> u64 {
    splitmix64(i as u64 + (seed << 32))
}

/// A number in `low..high`.
#[inline]
pub fn between(seed: u64, i: usize, low: i64, high: i64) -> i64 {
    low + (bits(seed, i) % (high - low) as u64) as i64
}

/// A number above 0 and at most 1.
#[inline]
pub fn unit(seed: u64, i: usize) -> f32 {
    ((bits(seed, i) >> 40) + 1) as f32 / (1 << 24) as f32
}

/// 1 for one index in `k`, and otherwise 0. Its running sum is keys in runs.
#[inline]
pub fn one_in(seed: u64, i: usize, k: u64) -> i32 {
    i32::from(bits(seed, i).is_multiple_of(k))
}
