//! The job that folds runs of equal keys.

use super::*;
use scramjet_kernels::kernel::reduce_by_key::Runs;

/// Writes the first key and the fold of each run, in order. Gives the number of runs, but writes only `room`.
///
/// `eq` is called once for each pair of neighbours. The grouping of a fold depends only on the policy and the runs.
#[derive(Clone, Copy)]
pub struct ReduceByKey<K, V, E, F, X, Y> {
    pub runs: Runs<K, V, E, F>,
    pub out_keys: X,
    pub out_values: Y,
    pub room: usize,
}

impl<K: Plain, V: Plain, E: Plain, F: Plain, X: Plain, Y: Plain> Job for ReduceByKey<K, V, E, F, X, Y> {
    type Output = usize;
}
