//! Binary search, histograms and `reduce_by_key`, against plain models.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};
use scramjet::Result;
use scramjet::prelude::*;
use support::unless_small;

scramjet::kernels!();

#[path = "../support/mod.rs"]
mod support;

mod bounds;
mod histograms;
mod reduce_by_key;
mod rows;

/// Checks the same `cases` on every run.
fn for_all<S: Strategy>(cases: u32, inputs: S, check: impl Fn(S::Value) -> Result<()>) -> Result<()> {
    let config = Config {
        cases: unless_small(cases, cases / 6),
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        max_shrink_iters: 32,
        ..Config::default()
    };
    TestRunner::new(config).run(&inputs, |input| check(input).map_err(TestCaseError::from)).unwrap();
    Ok(())
}

/// Lengths next to a power of two, up to `2^most_bits`, and any in between.
fn lengths(most_bits: u32) -> impl Strategy<Value = usize> {
    let near_a_power = (0..=most_bits, 0..3usize).prop_map(|(bits, step)| (1 << bits) + step - 1);
    prop_oneof![near_a_power, 0..1usize << most_bits]
}

/// Random bits that depend on nothing else.
fn hash(seed: u64, i: usize) -> u64 {
    let mix = |x: u64| (x ^ (x >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mix(mix(mix(seed).wrapping_add(i as u64))) >> 16
}

/// `len` random numbers below `limit`.
fn numbers(seed: u64, len: usize, limit: u32) -> Vec<u32> {
    (0..len).map(|i| (hash(seed, i) % u64::from(limit)) as u32).collect()
}

/// What `write` puts in a vector with room for exactly `len` items.
fn written<P: Policy, T: Plain>(
    on: &P,
    len: usize,
    write: impl FnOnce(scramjet::Spare<T, P::Space>) -> Result<()>,
) -> Result<Vec<T>> {
    let mut out = Vector::with_capacity(on, len)?;
    write(out.spare())?;
    out.to_vec()
}
