//! The job that folds the values of equal keys by hashing, where there are few distinct keys.

use super::*;
use scramjet_kernels::range::Memory;

/// Cuts the items into parts, and writes for each part its distinct keys, each with the fold of its values in order.
///
/// The groups of a part are in no order, but come before those of later parts. It gives their number. A number above
/// `room` says that there were too many: the job may then have skipped items, and written any slots below `room`.
/// The parts depend only on the policy and the length.
#[derive(Clone, Copy)]
pub struct Group<R, K, V, F> {
    pub len: usize,
    pub input: R,
    pub op: F,
    pub keys: Memory<K>,
    pub values: Memory<V>,
    pub room: usize,
}

impl<R: Plain, K: Plain, V: Plain, F: Plain> Job for Group<R, K, V, F> {
    type Output = usize;
}
