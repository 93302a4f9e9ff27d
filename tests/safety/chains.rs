//! Chains within the limits of scratch that `docs/chains.md` states.

use crate::support::scramble;
use crate::trial::{Limit, MIB, Trial};
use scramjet::Result;
use scramjet::prelude::*;

type Pair = (u32, u32);

pub fn run_all(trial: &mut Trial, len: usize) -> Result<()> {
    let (on, bytes) = (trial.on, len * size_of::<Pair>());
    let limit = |most: usize| Limit::Stated { bytes, most: most + bytes / 100 + MIB };
    let pairs = |groups: usize| collect(on, tabulated(len, move |i| (scramble((i % groups) as u32), 1u32)));
    let (few, twice, distinct) = (pairs(100)?, pairs(len.div_ceil(2))?, pairs(len)?);
    let is_kept = |(key, _): Pair| key != scramble(0);

    let count = trial.call("filter and count", limit(len / 4), |on| on.iter(&distinct).filter(is_kept).count())?;
    assert_eq!(count, len - 1);
    let kept = trial.call("filter and collect", limit(bytes), |on| on.iter(&distinct).filter(is_kept).collect())?;
    assert_eq!(kept.len(), len - 1);
    // A range of integers is stored as its start.
    let spans = |on: &Auto| on.iter(&few).flat_map(|(_, one)| 0..40 * one).count();
    assert_eq!(trial.call("flat_map", limit(len * (24 + 4)), spans)?, 40 * len);

    let grouping = limit(2 * bytes + bytes / 20 + 40 * MIB);
    for (name, pairs, groups) in [("few groups", &few, 100), ("many groups", &twice, len.div_ceil(2))] {
        assert_eq!(trial.call(name, grouping, |on| on.iter(pairs).grouped().sum())?.0.len(), groups);
    }
    let table = 3 * bytes + 12 * len;
    let repeated = 2 * len - len % 2;
    for (name, right, for_the_left, matches) in
        [("join", &distinct, 8, len), ("join with repeats", &twice, 40, repeated)]
    {
        let joined = |on: &Auto| on.iter(&twice).join(right).count();
        assert_eq!(trial.call(name, limit(table + for_the_left * len), joined)?, matches);
    }
    Ok(())
}
