//! The jobs that fold the values of equal keys by hashing, where there are few enough distinct keys.

use super::*;
use scramjet_kernels::kernel::group::Grouping;
use scramjet_kernels::range::Memory;

/// Cuts the items into parts, and writes for each part its distinct keys, each with the fold of its values. That fold
/// is in order, or in some fixed order if the aggregate commutes.
///
/// The groups of a part are in no order, but come before those of later parts. If there are too many, the job may
/// have skipped items, and written any slots below `room`, which is less than `u32::MAX`. The parts depend only on the policy and the length.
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
    type Output = Grouping;
}

/// Stores the pairs of a [`Group`] in `copy`, in any order that keeps that of each key, and gives what that job gives
/// for them. By bringing equal keys together it copes with many more. If there are still too many, the copy is whole, so
/// that it can be sorted instead. The order of a key's pairs may change if the aggregate sums integers.
///
/// It is for the pairs of a `Group` that gave [`Grouping::NeedsBuckets`]. Each is evaluated once. The input may be the
/// copy.
#[derive(Clone, Copy)]
pub struct CopyAndGroup<R, W, K, V, A> {
    pub group: Group<R, K, V, A>,
    pub copy: W,
}

impl<R: Plain, W: Plain, K: Plain, V: Plain, A: Plain> Job for CopyAndGroup<R, W, K, V, A> {
    type Output = Grouping;
}
