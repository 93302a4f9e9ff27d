//! The jobs that sort by a key.

use super::*;

/// A stable sort by the digits of a key.
///
/// If a key changes, `data` is left a permutation of itself, and the call may fail with `Error::UnsteadyKey`.
#[derive(Clone, Copy)]
pub struct RadixSort<D, K> {
    pub len: usize,
    pub data: D,
    pub key: K,
}

impl<D: Plain, K: Plain> Job for RadixSort<D, K> {
    type Output = ();
}

/// Writes the items of `input`, and leaves them as `sort` would. Its data has no items yet.
#[derive(Clone, Copy)]
pub struct SortedCopy<R, D, K> {
    pub input: R,
    pub sort: RadixSort<D, K>,
}

impl<R: Plain, D: Plain, K: Plain> Job for SortedCopy<R, D, K> {
    type Output = ();
}
