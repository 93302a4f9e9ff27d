//! The jobs that plans run: in lent scratch, and with their results left in the policy's memory.

use super::flow::{Flow, Overlap};
use super::stream::one_to_one;
use super::{bounded, fits, reachable};
use crate::backend::cpu::ScratchBytes;
use crate::backend::gpu::OnGpu;
use crate::loan::{Budget, Lent};
use crate::primitive::{MergeSort, RadixSort, Reduce, Scan, Select};
use crate::range::sealed::{Readable, Writable, refuse_gaps};
use crate::{Error, Plain, Policy, Result, Scratch, discard};
use scramjet_kernels::order::KeyOf;
use scramjet_kernels::range::{Address, Flagged};

/// Between them, these lengths launch all of a job's kernels: one tile, and both parities of a merge sort's passes.
const REHEARSED: [usize; 3] = [2, 1 << 20, 1 << 21];

/// What is done with a job.
pub enum Turn<'a, P: Policy> {
    /// Its kernels are loaded. Only the types of its ranges matter.
    Rehearsal,
    /// It is run in this scratch, which must meet the budget.
    Run(&'a mut Scratch<P::Space>, Budget),
}

/// Takes a turn with the job that `job` makes of a length. A run puts its output in the first slot of `out`.
///
/// # Safety
/// The conditions of `job(len)` hold in the policy's place.
unsafe fn take_turn<P: Policy, J: ScratchBytes + OnGpu, W: Writable<Item = J::Output>>(
    on: &P,
    turn: Turn<P>,
    len: usize,
    job: impl Fn(usize) -> J,
    mut out: W,
) -> Result<()> {
    let (result, extent) = reachable(on, &out)?;
    let Turn::Run(scratch, budget) = turn else {
        return REHEARSED.into_iter().try_for_each(|len| on.prepare(job(len), result));
    };
    fits(1, extent)?;
    let (needed, bytes) = (budget.bytes(on.place(), len), scratch.len());
    let first = Address::new(scratch.first_in(on.place())?);
    if bytes < needed {
        return Err(Error::ScratchTooSmall { needed, len: bytes });
    }
    // SAFETY: the caller's promise. The scratch is borrowed uniquely, and the slot of `out` is live and gets written.
    unsafe {
        on.run_into(Lent { job: job(len), first, bytes }, result)?;
        W::commit(&mut out, 1);
    }
    Ok(())
}

/// Writes the items that are kept, and their number. The host does not learn it, so there must be room for all.
pub fn select<P: Policy, R: Readable<Item = Flagged<W::Item>>, W: Writable>(
    on: &P,
    turn: Turn<P>,
    flow: Flow<R, W>,
    count: impl Writable<Item = usize>,
) -> Result<()> {
    refuse_gaps!(W);
    let ((input, len), (output, extent)) = (bounded(on, &flow.input)?, reachable(on, &flow.output)?);
    let (len, in_place) = (fits(len, extent)?, flow.overlap != Overlap::None);
    // SAFETY: `len` indices are live in both ranges, and the job knows of any overlap.
    unsafe { take_turn(on, turn, len, |len| Select { len, input, output, room: len, in_place }, count) }
}

/// Folds `init` and then the items into the first slot of `out`. A rehearsal needs no `init`.
pub fn reduce<P: Policy, T: Plain>(
    on: &P,
    turn: Turn<P>,
    input: impl Readable<Item = T>,
    out: impl Writable<Item = T>,
    init: Option<T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    assert!(init.is_some() || matches!(turn, Turn::Rehearsal), "a reduction starts from a value");
    let (raw, len) = bounded(on, &input)?;
    // SAFETY: `len` indices are live, and a run has its `init`.
    unsafe { take_turn(on, turn, len, |len| Reduce { len, input: raw, init, op }, out) }
}

/// Writes the running folds. A rehearsal needs no `init`.
pub fn scan<const EXCLUSIVE: bool, P: Policy, T: Plain, R: Readable<Item = T>, W: Writable<Item = T>>(
    on: &P,
    turn: Turn<P>,
    flow: Flow<R, W>,
    init: Option<T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    let runs = matches!(turn, Turn::Run(..));
    assert!(init.is_some() || !(EXCLUSIVE && runs), "an exclusive scan starts from a value");
    let mut flow = flow.without_payload();
    let (len, input, output) = one_to_one(on, &flow)?;
    // SAFETY: `len` indices are live in both ranges, which overlap at most index for index. A run writes them all.
    unsafe {
        take_turn(on, turn, len, |len| Scan::<_, _, _, _, EXCLUSIVE> { len, input, output, init, op }, discard())?;
        Writable::commit(&mut flow.output, if runs { len } else { 0 });
    }
    Ok(())
}

/// A stable sort by the digits of a key.
pub fn radix_sort<P: Policy, D: Readable + Writable>(
    on: &P,
    turn: Turn<P>,
    data: D,
    key: impl KeyOf<D::Item>,
) -> Result<()> {
    let (raw, len) = sortable(on, &data)?;
    // SAFETY: `len` indices are live and borrowed uniquely, and each gives back what is written to it.
    unsafe { take_turn(on, turn, len, |len| RadixSort { len, data: raw, key }, discard()) }
}

/// A stable sort by a comparator.
pub fn merge_sort<P: Policy, D: Readable + Writable>(
    on: &P,
    turn: Turn<P>,
    data: D,
    less: impl Fn(D::Item, D::Item) -> bool + Plain,
) -> Result<()> {
    let (raw, len) = sortable(on, &data)?;
    // SAFETY: as in `radix_sort`.
    unsafe { take_turn(on, turn, len, |len| MergeSort { len, data: raw, less }, discard()) }
}

fn sortable<D: Readable + Writable>(on: &impl Policy, data: &D) -> Result<(D::Raw, usize)> {
    const { assert!(D::VERBATIM, "a plan cannot sort through `bimap`, which takes one more copy: use `sort`") }
    bounded(on, data)
}
