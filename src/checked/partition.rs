//! The job that sends each item to one of two outputs.

use super::*;
use crate::primitive::Partition;
use crate::range::backwards;

/// Writes each item to `yes` or to `no` by its flag, and gives the number of each.
#[track_caller]
pub fn partition<T: Plain, Y: Writable<Item = T>, N: Writable<Item = T>>(
    on: &impl Policy,
    flagged: impl Readable<Item = (bool, T)>,
    mut out_yes: Y,
    mut out_no: N,
) -> Result<(usize, usize)> {
    let (input, len) = bounded(on, &flagged)?;
    let ((yes, yes_extent), (no, no_extent)) = (reachable(on, &out_yes)?, reachable(on, &out_no)?);
    if len == 0 {
        return Ok((0, 0));
    }
    // SAFETY: the lengths are the ranges' own, and borrows keep the three apart. Each side is written as far as it is
    // counted, if that fits.
    unsafe {
        let trues =
            on.run(Partition { len, input, yes, yes_room: yes_extent.room(), no, no_room: no_extent.room() })?;
        let (trues, falses) = (fits(trues, yes_extent)?, fits(len - trues, no_extent)?);
        Y::commit(&mut out_yes, trues);
        N::commit(&mut out_no, falses);
        Ok((trues, falses))
    }
}

/// A new vector with the `true` items from its front and the others from its back, and the number of `true` ones.
#[track_caller]
pub fn partition_to_ends<P: Policy, T: Plain>(
    on: &P,
    flagged: impl Readable<Item = (bool, T)>,
) -> Result<(Vector<T, P::Space>, usize)> {
    let (input, len) = bounded(on, &flagged)?;
    let mut ends = Vector::with_capacity(on, len)?;
    if len == 0 {
        return Ok((ends, 0));
    }
    let mut slots = ends.spare();
    let (yes, _) = reachable(on, &slots)?;
    // SAFETY: the two sides get `len` items together, so they meet without overlap and fill every slot.
    let trues = unsafe {
        let trues = on.run(Partition { len, input, yes, yes_room: len, no: backwards(yes, len), no_room: len })?;
        Writable::commit(&mut slots, len);
        trues
    };
    Ok((ends, trues))
}
