//! The jobs that pass once over one input.

use super::flow::{Flow, Overlap, item_count};
use super::{bounded, fits, reachable};
use crate::primitive::{Find, ForEach, Gather, Partition, Reduce, Scan, Select};
use crate::range::sealed::{Readable, Writable};
use crate::range::{Permute, backwards};
use crate::{Integer, Plain, Policy, Result, Vector};
use scramjet_kernels::range::Flagged;

/// A flow in which each item goes to the slot of its own index: its length and its raw ranges.
pub(super) fn one_to_one<R: Readable, W: Writable>(
    on: &impl Policy,
    flow: &Flow<R, W>,
) -> Result<(usize, R::Raw, W::Raw)> {
    assert!(flow.overlap <= Overlap::SameIndex, "only a selection reads the item before in place");
    let ((input, input_extent), (output, output_extent)) = (reachable(on, &flow.input)?, reachable(on, &flow.output)?);
    Ok((item_count(input_extent, output_extent)?, input, output))
}

/// Writes each item to its own index.
pub fn for_each<R: Readable, W: Writable<Item = R::Item>>(on: &impl Policy, mut flow: Flow<R, W>) -> Result<()> {
    let (len, input, output) = one_to_one(on, &flow)?;
    if len > 0 {
        // SAFETY: `len` indices are live in both ranges, which overlap at most index for index. The job writes all.
        unsafe {
            on.run(ForEach { len, input, output })?;
            W::commit(&mut flow.output, len);
        }
    }
    Ok(())
}

/// Writes the items of a table at some indices.
pub fn gather<R: Readable + Copy, I: Readable<Item: Integer>, W: Writable<Item = R::Item>>(
    on: &impl Policy,
    input: Permute<R, I>,
    output: W,
) -> Result<()> {
    let mut flow = Flow::new(input, output);
    let (len, input, output) = one_to_one(on, &flow)?;
    if len > 0 {
        // SAFETY: `len` indices are live in both ranges, which borrows keep apart. The job writes all.
        unsafe {
            on.run(Gather { len, input, output })?;
            W::commit(&mut flow.output, len);
        }
    }
    Ok(())
}

/// Writes the running folds of the items, as [`Scan`] describes.
pub fn scan<const EXCLUSIVE: bool, T: Plain>(
    on: &impl Policy,
    flow: Flow<impl Readable<Item = T>, impl Writable<Item = T>>,
    init: Option<T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    scan_with_payloads::<EXCLUSIVE, _, _, _, _>(on, flow.without_payload(), init, op)
}

/// Writes the running folds of `(term, payload)` items, as [`Scan`] describes.
pub fn scan_with_payloads<
    const EXCLUSIVE: bool,
    A: Plain,
    P: Plain,
    R: Readable<Item = (A, P)>,
    W: Writable<Item = (A, P)>,
>(
    on: &impl Policy,
    mut flow: Flow<R, W>,
    init: Option<A>,
    op: impl Fn(A, A) -> A + Plain,
) -> Result<()> {
    assert!(init.is_some() || !EXCLUSIVE, "an exclusive scan starts from a value");
    let (len, input, output) = one_to_one(on, &flow)?;
    if len > 0 {
        // SAFETY: as in `for_each`, and an exclusive scan has its `init`.
        unsafe {
            on.run(Scan::<_, _, _, _, EXCLUSIVE> { len, input, output, init, op })?;
            W::commit(&mut flow.output, len);
        }
    }
    Ok(())
}

/// Folds `init`, if any, and then the items. Gives `None` if there is nothing to fold.
pub fn reduce<T: Plain>(
    on: &impl Policy,
    input: impl Readable<Item = T>,
    init: Option<T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<Option<T>> {
    let (raw, len) = bounded(on, &input)?;
    if len == 0 {
        return Ok(init);
    }
    // SAFETY: `len` indices are live, and there is at least one.
    unsafe { on.run(Reduce { len, input: raw, init, op }).map(Some) }
}

/// Folds `init` and then the items into the first slot of `out`.
pub fn reduce_into<T: Plain, W: Writable<Item = T>>(
    on: &impl Policy,
    input: impl Readable<Item = T>,
    mut out: W,
    init: T,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    let ((raw, len), (result, extent)) = (bounded(on, &input)?, reachable(on, &out)?);
    fits(1, extent)?;
    // SAFETY: `len` indices of the input are live, and so is the one of the output, which the job writes.
    unsafe {
        on.run_into(Reduce { len, input: raw, init: Some(init), op }, result)?;
        W::commit(&mut out, 1);
    }
    Ok(())
}

/// The lowest index of a `true`.
pub fn find(on: &impl Policy, flags: impl Readable<Item = bool>) -> Result<Option<usize>> {
    let (input, len) = bounded(on, &flags)?;
    // SAFETY: `len` indices are live.
    let found = if len == 0 { 0 } else { unsafe { on.run(Find { len, input })? } };
    Ok((found < len).then_some(found))
}

/// Writes the items that are kept, in order, and gives their number.
pub fn select<R: Readable<Item = Flagged<W::Item>>, W: Writable>(
    on: &impl Policy,
    mut flow: Flow<R, W>,
) -> Result<usize> {
    let ((input, len), (output, extent)) = (bounded(on, &flow.input)?, reachable(on, &flow.output)?);
    if len == 0 {
        return Ok(0);
    }
    let job = Select { len, input, output, room: extent.room(), in_place: flow.overlap != Overlap::None };
    // SAFETY: the lengths are the ranges' own, and the job knows of any overlap. It writes all that it counts, if that
    // many fit.
    unsafe {
        let kept = fits(on.run(job)?, extent)?;
        W::commit(&mut flow.output, kept);
        Ok(kept)
    }
}

/// Writes each item to `yes` or to `no` by its flag, and gives the number of each.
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
