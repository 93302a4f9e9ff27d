//! The lengths of ranges that a closure makes, and their sums. The largest values stand for errors.

use crate::fault::{Fault, KernelFault};

/// More items than a `usize` can count. Of two errors, the larger is reported.
pub const TOO_LONG: usize = usize::MAX - 2;
/// A range has no end.
pub const ENDLESS: usize = usize::MAX - 1;
/// A range is ill-formed.
pub const ILL_FORMED: usize = usize::MAX;

/// The length of two ranges together.
#[inline]
pub fn add(a: usize, b: usize) -> usize {
    if (a | b).leading_zeros() >= 2 {
        return a + b;
    }
    core::hint::cold_path();
    a.saturating_add(b).min(TOO_LONG).max(a).max(b)
}

/// What is wrong with a `total` that is more than the `most`.
#[inline]
pub fn fault(total: usize, most: usize) -> Fault {
    match total {
        TOO_LONG => Fault::of(KernelFault::RangesTooLong),
        ENDLESS => Fault::of(KernelFault::EndlessRange),
        ILL_FORMED => Fault::of(KernelFault::IllFormedRange),
        _ => Fault::unless_fits(KernelFault::TooManyRows, total, most).unwrap_or(Fault::NONE),
    }
}
