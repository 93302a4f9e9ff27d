//! The job that merges two sorted inputs.

use super::*;
use crate::primitive::Merge;
use scramjet_kernels::kernel::Sides;

type RawSides<A, B, F> = Sides<<A as ToRaw>::Raw, <B as ToRaw>::Raw, F>;

/// Two inputs and the sum of their lengths.
#[track_caller]
pub(super) fn sides<A: Readable, B: Readable, F>(
    on: &impl Policy,
    left: &A,
    right: &B,
    less: F,
) -> Result<(RawSides<A, B, F>, usize)> {
    let ((left, left_len), (right, right_len)) = (bounded(on, left)?, bounded(on, right)?);
    Ok((Sides { left, left_len, right, right_len, less }, left_len.checked_add(right_len).ok_or(RangeError::TooLong)?))
}

/// A stable merge.
#[track_caller]
pub fn merge<T: Plain, W: Writable<Item = T>>(
    on: &impl Policy,
    left: impl Readable<Item = T>,
    right: impl Readable<Item = T>,
    mut out: W,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<()> {
    let ((sides, len), (output, extent)) = (sides(on, &left, &right, less)?, reachable(on, &out)?);
    if fits(len, extent)? > 0 {
        // SAFETY: the lengths are the inputs' own, and their sum is live in the output. The job writes all of it.
        unsafe {
            on.run(Merge { sides, output })?;
            W::commit(&mut out, len);
        }
    }
    Ok(())
}
