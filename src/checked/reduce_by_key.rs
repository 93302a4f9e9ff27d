//! The job that folds runs of equal keys.

use super::*;
use crate::primitive::ReduceByKey;
use crate::range::{zip, zip_shortest};
use scramjet_kernels::kernel::reduce_by_key::Runs;
use scramjet_kernels::range::Zip;

/// Writes the first key and the fold of each run, and gives the number of runs.
#[track_caller]
pub fn reduce_by_key<K: Plain, V: Plain>(
    on: &impl Policy,
    (keys, values): (impl Readable<Item = K>, impl Readable<Item = V>),
    (out_keys, out_values): (impl Writable<Item = K>, impl Writable<Item = V>),
    eq: impl Fn(K, K) -> bool + Plain,
    op: impl Fn(V, V) -> V + Plain,
) -> Result<usize> {
    let (input, mut output) = (zip((keys, values)), zip_shortest((out_keys, out_values)));
    let (Zip((keys, values)), len) = bounded(on, &input)?;
    let (Zip((out_keys, out_values)), extent) = reachable(on, &output)?;
    if len == 0 {
        return Ok(0);
    }
    let job = ReduceByKey { runs: Runs { len, keys, values, eq, op }, out_keys, out_values, room: extent.room() };
    // SAFETY: the lengths are the ranges' own, and borrows keep them apart. The job writes all that it counts, if that
    // many fit.
    unsafe {
        let count = fits(on.run(job)?, extent)?;
        Writable::commit(&mut output, count);
        Ok(count)
    }
}
