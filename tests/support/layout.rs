//! Seeded inputs.

use crate::support::unless_small;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use scramjet::prelude::*;
use std::ops::Range;

/// Runs a check on seeded cases.
pub fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value) -> scramjet::Result<()>) {
    let config = Config {
        cases: unless_small(cases, 2 + cases / 10),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    TestRunner::new(config).run(&strategy, |case| Ok(test(case)?)).unwrap();
}

pub fn hash(x: u64) -> u32 {
    let x = (x ^ (x >> 29)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((x ^ (x >> 32)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
}

pub fn words(len: usize, seed: u32) -> Vec<u32> {
    (0..len as u64).map(|i| hash(u64::from(seed) << 32 | i)).collect()
}

pub fn upload<T: Plain>(on: &Auto, items: &[T]) -> Vector<T, Dynamic> {
    Vector::from_slice(on, items).unwrap()
}

/// Segments in a range of `len` items.
#[derive(Clone, Debug)]
pub struct Layout {
    pub offsets: Vec<i32>,
    pub len: usize,
    pub seed: u32,
}

impl Layout {
    pub fn of(head: usize, lengths: impl IntoIterator<Item = usize>, tail: usize, seed: u32) -> Self {
        let mut offsets = vec![head as i32];
        for len in lengths {
            offsets.push(offsets[offsets.len() - 1] + len as i32);
        }
        Self { len: offsets[offsets.len() - 1] as usize + tail, offsets, seed }
    }

    pub fn segments(&self) -> impl Iterator<Item = Range<usize>> {
        self.offsets.windows(2).map(|pair| pair[0] as usize..pair[1] as usize)
    }

    pub fn words(&self) -> Vec<u32> {
        words(self.len, self.seed)
    }
}

/// Stretches of empty, tiny and middling segments, and single ones of up to `longest` items.
pub fn layouts(longest: usize) -> impl Strategy<Value = Layout> {
    let stretch = prop_oneof![
        vec(Just(0), 0..2000),
        vec(0..4usize, 0..longest / 16),
        vec(0..longest / 32, 0..30),
        vec(prop::sample::select(vec![31, 32, 33, 64, 192, 256]), 0..4),
        vec(0..longest, 1),
    ];
    let margin = || prop_oneof![Just(0), 0..9usize];
    (margin(), vec(stretch, 0..6), margin(), any::<u32>())
        .prop_map(|(head, lengths, tail, seed)| Layout::of(head, lengths.concat(), tail, seed))
}

/// Lengths around those of a warp, of a tile and of several.
pub fn lengths() -> impl Strategy<Value = usize> {
    prop_oneof![0..70usize, 2040..2056usize, 4090..4100usize, 9000..20_000usize]
}
