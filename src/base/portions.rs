//! The limits on scratch that `docs/guarantees.md` promises, and work in portions, which keeps a call within them.

use std::ops::Range;

/// The scratch that a call on `bytes` of items may take: 1% and 1 MiB.
#[inline]
pub const fn scratch_limit(bytes: usize) -> usize {
    bytes / 100 + (1 << 20)
}

/// What it may plan for its largest piece. The rest is for small things.
#[inline]
pub const fn allowance(bytes: usize) -> usize {
    scratch_limit(bytes) / 9 * 8
}

/// The same for a call that takes only one piece, and so needs to spare only what rounding it up adds.
pub const fn sole_allowance(bytes: usize) -> usize {
    scratch_limit(bytes) - (16 << 10)
}

/// The same for a call that reorders, which may take a copy of its `bytes` and 5% of them.
pub const fn beside_a_copy(bytes: usize) -> usize {
    bytes / 20 * 5 / 6
}

/// The length of the fewest equal portions of `len` items that keep within the [`allowance`] of `item_bytes` for each,
/// if all of them at once would take `scratch` bytes.
pub fn portion_len(len: usize, item_bytes: usize, scratch: usize) -> usize {
    len.div_ceil(scratch.div_ceil(allowance(len.saturating_mul(item_bytes.max(1)))).max(1))
}

/// `0..len` in parts of `most`, which is not 0, and what is left.
pub fn portions(len: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(most).map(move |start| start..start + most.min(len - start))
}
