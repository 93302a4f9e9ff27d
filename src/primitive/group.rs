//! The jobs that fold the values of equal keys by hashing, where there are few enough distinct keys.

use super::*;
use scramjet_kernels::range::Memory;

/// Cuts the items into parts, and writes for each part its distinct keys, each with the fold of its values. That fold
/// is in order, or in some fixed order if the aggregate commutes.
///
/// The groups of a part are in no order, but come before those of later parts. It gives their number. A number above
/// `room` says that there were too many: the job may then have skipped items, and written any slots below `room`.
/// The parts depend only on the policy and the length.
#[derive(Clone, Copy)]
pub struct Group<R, K, V, A> {
    pub len: usize,
    pub input: R,
    pub aggregate: A,
    pub keys: Memory<K>,
    pub values: Memory<V>,
    pub room: usize,
}

impl<R: Plain, K: Plain, V: Plain, A: Plain> Job for Group<R, K, V, A> {
    type Output = usize;
}

/// Stores the pairs of a [`Group`] in `copy`, in any order that keeps that of each key, and gives what that job gives
/// for them. A back end that can bring equal keys together in this way copes with many more. Either way the copy is
/// whole, so that it can be sorted instead.
///
/// Each pair is evaluated once. If `in_place`, the input is the copy.
#[derive(Clone, Copy)]
pub struct CopyAndGroup<R, W, K, V, A> {
    pub group: Group<R, K, V, A>,
    pub copy: W,
    pub in_place: bool,
}

impl<R: Plain, W: Plain, K: Plain, V: Plain, A: Plain> Job for CopyAndGroup<R, W, K, V, A> {
    type Output = usize;
}
