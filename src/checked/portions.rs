//! Work that is done a part at a time, so that its scratch stays within the limit.

use std::ops::Range;

/// The scratch that a call on `bytes` of items may plan for. The limit is 1% and 1 MiB; the rest is for small things.
pub fn allowance(bytes: usize) -> usize {
    bytes / 112 + (900 << 10)
}

/// `0..len` in parts of `most`, which is not 0, and what is left.
pub fn portions(len: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(most).map(move |start| start..start + most.min(len - start))
}
