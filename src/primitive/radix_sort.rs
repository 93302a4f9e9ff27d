//! The job that sorts by a key.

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
