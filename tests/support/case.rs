//! Seeded inputs, at the lengths where kernels and threads change their ways.

use super::{Kind, Outcome, for_any_with_seed, kind, unless_small};
use proptest::prelude::*;
use scramjet::Auto;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A length, and the source of all that is random in one trial.
#[derive(Clone, Debug)]
pub struct Case {
    pub len: usize,
    /// Keys are below this. It makes for few distinct keys or many, and long runs or short ones.
    pub spread: u32,
    rng: fastrand::Rng,
}

impl Case {
    pub fn new(len: usize, spread: u32, seed: u64) -> Self {
        Self { len, spread, rng: fastrand::Rng::with_seed(seed) }
    }

    pub fn up_to(&mut self, most: usize) -> usize {
        self.rng.usize(..=most)
    }

    pub fn items<T>(&mut self, mut item: impl FnMut(&mut fastrand::Rng) -> T) -> Vec<T> {
        (0..self.len).map(|_| item(&mut self.rng)).collect()
    }

    pub fn words(&mut self) -> Vec<u32> {
        self.items(|rng| rng.u32(..))
    }

    pub fn keys(&mut self) -> Vec<u32> {
        let spread = self.spread;
        self.items(|rng| rng.u32(..spread))
    }

    /// Runs of equal small numbers, about `spread` long; in the case of the widest spread, mostly of one item.
    pub fn runs(&mut self) -> Vec<u32> {
        let (spread, mut key) = (if self.spread == u32::MAX { 1 } else { self.spread }, 0);
        self.items(|rng| {
            if rng.u32(..spread) == 0 {
                key = rng.u32(..12);
            }
            key
        })
    }

    /// Flags that are nearly all `true`, nearly all `false`, or mixed.
    pub fn flags(&mut self) -> Vec<bool> {
        let rare = self.rng.bool();
        self.keys().into_iter().map(|key| (key == 0) == rare).collect()
    }

    pub fn permutation(&mut self) -> Vec<u32> {
        let mut indices: Vec<u32> = (0..self.len as u32).collect();
        self.rng.shuffle(&mut indices);
        indices
    }

    /// Two sorted ranges with `len` keys between them.
    pub fn sides(&mut self) -> (Vec<u32>, Vec<u32>) {
        let mut left = self.keys();
        let split =
            [0, self.len, self.len / 50, self.len / 2, self.up_to(self.len), self.up_to(self.len)][self.up_to(5)];
        let mut right = left.split_off(split);
        left.sort_unstable();
        right.sort_unstable();
        (left, right)
    }
}

/// Changes up to three items. A search must pass over everything before the first, and not settle for a later one.
pub fn spoil(case: &mut Case, items: &mut [u32], change: fn(u32) -> u32) {
    for _ in 0..case.up_to(3) {
        let i = [case.up_to(case.len), case.len.saturating_sub(1), case.up_to(case.len) / 256 * 256][case.up_to(2)];
        if let Some(item) = items.get_mut(i) {
            *item = change(*item);
        }
    }
}

/// More than 32 of the largest tiles, where look-back changes level.
const LONG: usize = 33 * 8192 + 77;

/// Runs `test` at the edges of warps and tiles, and at a length that all threads or several tiles share.
pub fn for_all(on: &Auto, test: impl Fn(&mut Case) -> Outcome) -> Outcome {
    let (trials, longest) = match kind(on) {
        Kind::Host => (8, 70_001),
        Kind::Sim => (3, 17_001),
        Kind::Gpu => unless_small((24, 1_200_007), (1, 17_001)),
    };
    for &len in unless_small(&[0, 1, 2, 33][..], &[0, 33]) {
        run(1, Just(len), &test);
    }
    run(trials, (1..=32usize, 1..=2usize, 0..=2usize).prop_map(|(size, tiles, k)| 256 * size * tiles + k - 1), &test);
    run(trials / 3, 3..3000usize, &test);
    run(1, Just(longest), &test);
    Ok(())
}

/// As [`for_all`], and at a length that takes every level of a look-back. One test of each kernel should use it.
pub fn for_all_and_long(on: &Auto, test: impl Fn(&mut Case) -> Outcome) -> Outcome {
    for_all(on, &test)?;
    match kind(on) {
        Kind::Gpu => run(unless_small(2, 1), unless_small(LONG * 8..LONG * 34, LONG..LONG + 1), &test),
        _ => run(1, Just(LONG), &test),
    }
    Ok(())
}

fn run(cases: u32, lengths: impl Strategy<Value = usize>, test: &dyn Fn(&mut Case) -> Outcome) {
    // Each test and each group of lengths has a seed of its own, so together they try many combinations.
    let mut seed = DefaultHasher::new();
    (std::thread::current().name(), format!("{lengths:?}")).hash(&mut seed);
    let spreads = prop::sample::select(&[1, 2, 3, 40, 5000, u32::MAX][..]);
    let inputs =
        (lengths, spreads, any::<u64>().no_shrink()).prop_map(|(len, spread, seed)| Case::new(len, spread, seed));
    for_any_with_seed(seed.finish(), cases, inputs, |mut case| test(&mut case));
}
