//! The job that writes running folds.

use super::*;

/// Running folds. An item is a term and a payload; `output` gets the fold at that index and the same payload.
///
/// The fold starts with `init`, if any. It ends with the item's own term or, if `EXCLUSIVE`, with the one before; then
/// `init` is `Some`, and the last term is never given to `op`. The grouping depends only on the policy and the length.
/// Each item is evaluated once. `output` may be the memory that `input` reads at the same index.
#[derive(Clone, Copy)]
pub struct Scan<R, W, A, F, const EXCLUSIVE: bool> {
    pub len: usize,
    pub input: R,
    pub output: W,
    pub init: Option<A>,
    pub op: F,
}

impl<R: Plain, W: Plain, A: Plain, F: Plain, const EXCLUSIVE: bool> Job for Scan<R, W, A, F, EXCLUSIVE> {
    type Output = ();
}
