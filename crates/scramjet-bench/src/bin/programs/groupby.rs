//! The sum for each key, with 64 rows to a key. The size counts rows; the checksum weighs each sum by its key.

use crate::bench::{Array, Bench, Outcome};
use scramjet::Result;
use scramjet::prelude::*;

/// The distinct keys, and the sum of each.
fn totals(on: &Auto, keys: &Array<u32>, values: &Array<u32>) -> Result<(Array<u32>, Array<u64>)> {
    on.iter(zip((keys, values))).map(|(key, value)| (key, u64::from(value))).grouped().sum()
}

pub fn run(bench @ &Bench { on, n, .. }: &Bench) -> Outcome {
    let (keys, values) = (bench.sparse_keys(20, n / 64)?, bench.column(21, 1000)?);
    bench.time(|| {
        let (keys, sums) = totals(on, &keys, &values)?;
        reduce(on, zip((&keys, &sums)).map(|(key, sum)| u64::from(key).wrapping_mul(sum)), 0, u64::wrapping_add)
    })
}
