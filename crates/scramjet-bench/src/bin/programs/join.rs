//! The pairs of rows with equal keys. The size counts the rows of the left side, of which half have a match. The
//! right side has a quarter as many, with distinct keys. The checksum sums the pairs, each as one number.

use crate::bench::{Array, Bench, Outcome, scramble};
use scramjet::Result;
use scramjet::prelude::*;

/// The left and the right row of each match.
fn matches(on: &Auto, left: &Array<u32>, right: &Array<u32>) -> Result<Array<(u32, u32)>> {
    let (left, right) = (zip((left, counting(0))), zip((right, counting(0))));
    on.iter(left).join(right).map(|(_, left, right)| (left, right)).collect()
}

pub fn run(bench @ &Bench { on, n, .. }: &Bench) -> Outcome {
    let (left, right) = (bench.sparse_keys(30, n / 2)?, collect(on, tabulated(n / 4, |i| scramble(i as u32 + 1)))?);
    bench.time(|| {
        let pairs = matches(on, &left, &right)?;
        reduce(on, pairs.view().map(|(left, right)| (u64::from(right) << 32) | u64::from(left)), 0, u64::wrapping_add)
    })
}
