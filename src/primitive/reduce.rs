//! The job that folds all items.

use super::*;

/// Folds `init`, if any, and then the items, in order. The grouping depends only on the policy and the length.
///
/// With no `init`, `len` is not 0.
#[derive(Clone, Copy)]
pub struct Reduce<R: Read, F> {
    pub len: usize,
    pub input: R,
    pub init: Option<R::Item>,
    pub op: F,
}

impl<R: Read, F: Plain> Job for Reduce<R, F> {
    type Output = R::Item;
}
