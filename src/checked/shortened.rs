//! The jobs whose length, or whose result, stays in the policy's memory.

use super::judged::within;
use super::*;
use crate::backend::gpu::LARGEST_STAGED;
use crate::base::combinator::{first_of_pair, second_of_pair, without_payload};
use crate::primitive::*;
use crate::range::Addressed;
use crate::{Counted, Dynamic, ScalarView, Space};
use scramjet_kernels::fault::{Fault, KernelFault};
use scramjet_kernels::kernel::reduce_by_key::Runs;
use scramjet_kernels::kernel::{SetRule, Sides};
use scramjet_kernels::order::KeyOf;
use scramjet_kernels::range::{self as raw, Flagged, Memory, StoredLen};

/// How many rows of a range may have an item, if that is stored. Those after them are dropped.
pub type Count<'a> = Option<ScalarView<'a, usize, Dynamic>>;

#[track_caller]
pub(super) fn stored_len(on: &impl Policy, count: Count) -> Result<StoredLen> {
    Ok(count.map_or(Ok(StoredLen::none()), |count| count.stored_len(Access::From(on.place())))?)
}

/// As [`fold`], of the rows within the count, and into the first slot of `out`, which does not grow.
#[track_caller]
pub fn fold_into<T: Plain, A: Plain>(
    on: &impl Policy,
    (input, count): (impl Readable<Item = T>, Count),
    (init, longest_run): (A, usize),
    (step, merge): (impl Fn(&mut A, T) + Plain, impl Fn(A, A) -> A + Plain),
    out: impl Writable<Item = A>,
) -> Result<()> {
    let ((raw, len), (result, extent)) = (bounded(on, &input)?, reachable(on, &out)?);
    fits(1, extent)?;
    let job = Shortened(Fold { len, input: raw, init, step, merge, longest_run }, stored_len(on, count)?);
    // SAFETY: `len` indices are live, and so are the count and the slot.
    unsafe { on.run_into(job, result) }
}

/// Writes the item of each row within the count that is kept to the index that goes with it, which must be in bounds.
#[track_caller]
pub fn scatter_counted<T: Plain>(
    on: &impl Policy,
    (rows, count): (impl Readable<Item = Flagged<(usize, T)>>, Count),
    out: impl Writable<Item = T>,
) -> Result<()> {
    /// # Safety
    /// The closure is only called while the output is borrowed, and that does not grow.
    unsafe fn putting<W: raw::Write>(output: W) -> impl Fn(&mut (), Flagged<W::Item>) + Plain {
        // SAFETY: the caller's promise, and an addressed output has every index.
        move |(), row| _ = row.map(|item| unsafe { output.put(0, item) })
    }
    #[inline]
    fn neither((): (), (): ()) {}
    let out = Addressed::new(out);
    // SAFETY: the output stays borrowed, and one that is addressed has no gaps.
    let step = unsafe { putting(reachable(on, &out)?.0) };
    fold_into(on, (rows, count), ((), usize::MAX), (step, neither), crate::discard())
}

/// As [`histogram`], of the numbers within the count.
#[track_caller]
pub fn histogram_counted<P: Policy>(
    on: &P,
    (numbers, count): (impl Readable<Item = usize>, Count),
    bins: usize,
) -> Result<Vector<usize, P::Space>> {
    let mut counts = Vector::with_capacity(on, bins)?;
    let ((input, len), (output, _)) = (bounded(on, &numbers)?, reachable(on, &counts.spare())?);
    // SAFETY: `len` indices of the input are live, and so are `bins` of the output, which the job writes.
    unsafe {
        on.run(Shortened(Histogram { len, input, bins, output }, stored_len(on, count)?))?;
        Writable::commit(&mut counts.spare(), bins);
    }
    Ok(counts)
}

/// Replaces the items of `out` with those of the rows within the count that are kept.
#[track_caller]
pub fn select_counted<P: Policy, T: Plain>(
    on: &P,
    (rows, count): (impl Readable<Item = Flagged<T>>, Count),
    out: &mut Counted<T, P::Space>,
) -> Result<()> {
    let ((input, len), count) = (bounded(on, &rows)?, stored_len(on, count)?);
    // SAFETY: the lengths are the ranges' own. The job writes all that it counts, if that many fit.
    unsafe { refill(on, out, |output, room| Shortened(Select { len, input, output, room, in_place: false }, count)) }
}

/// The items of the rows that are kept, sorted by a key. It is the key's fault unless they are as many as `expected`,
/// which is at most `most`.
#[track_caller]
pub fn sorted_selection<P: Policy, T: Plain>(
    on: &P,
    rows: impl Readable<Item = Flagged<T>>,
    (most, expected): (usize, impl Fn() -> usize + Plain),
    key: impl KeyOf<T>,
) -> Result<Counted<T, P::Space>> {
    fn unless(expected: impl Fn() -> usize + Plain) -> impl Fn(usize) -> Option<Fault> + Plain {
        move |kept| (kept != expected()).then(|| Fault::of(KernelFault::UnsteadyKey))
    }
    let (input, len) = bounded(on, &rows)?;
    let mut kept = Counted { slots: Vector::with_capacity(on, most)?, count: Vector::with_capacity(on, 1)? };
    let job = |output, room| Judged(Select { len, input, output, room, in_place: false }, unless(expected));
    // SAFETY: the length is the range's own. The job writes all that it counts, if that many fit.
    unsafe { refill(on, &mut kept, job)? };
    sort_counted(on, &mut kept, key).map(|()| kept)
}

/// Writes the first key and the fold of each run of pairs.
#[track_caller]
pub fn reduce_counted_by_key<P: Policy, K: Plain, V: Plain>(
    on: &P,
    pairs: &Counted<(K, V), P::Space>,
    out: &mut Counted<(K, V), P::Space>,
    eq: impl Fn(K, K) -> bool + Plain,
    op: impl Fn(V, V) -> V + Plain,
) -> Result<()> {
    let (pairs, len, count) = parts(on, pairs)?;
    let (keys, values) = (raw::Map(pairs, first_of_pair), raw::Map(pairs, second_of_pair));
    // SAFETY: the pairs below the count are live. The job writes both parts of all that it counts, if that many fit.
    unsafe {
        refill(on, out, |slots, room| {
            let out_keys = raw::WriteWith::new(writing_part(slots, core::mem::offset_of!((K, V), 0)));
            let out_values = raw::WriteWith::new(writing_part(slots, core::mem::offset_of!((K, V), 1)));
            Shortened(ReduceByKey { runs: Runs { len, keys, values, eq, op }, out_keys, out_values, room }, count)
        })
    }
}

/// Writes the items of two sorted inputs that a rule keeps.
#[track_caller]
pub fn set_operation_counted<P: Policy, T: Plain>(
    on: &P,
    inputs: [&Counted<T, P::Space>; 2],
    out: &mut Counted<T, P::Space>,
    rule: impl SetRule,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<()> {
    let (sides, counts) = counted_sides(on, inputs, less)?;
    // SAFETY: the items below the counts are live. The job writes all that it counts, if that many fit.
    unsafe { refill(on, out, |output, room| Shortened(SetOperation { sides, output, room, rule }, counts)) }
}

/// Writes the items of two sorted inputs in order.
#[track_caller]
pub fn merge_counted<P: Policy, T: Plain>(
    on: &P,
    inputs: [&Counted<T, P::Space>; 2],
    out: &mut Counted<T, P::Space>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<()> {
    let (sides, counts) = counted_sides(on, inputs, less)?;
    let (output, room) = (slots_of(on, out)?, out.capacity());
    let (total, _) = reachable(on, &emptied(out).spare())?;
    // SAFETY: the first job stops the call unless both sides fit, and the second then writes as many as it counted.
    unsafe {
        let terms = raw::Map(raw::Counting(0), nth_len(counts));
        let sum = Reduce { len: 2, input: terms, init: None, op: usize::saturating_add };
        on.for_inner_jobs().run_into(within(room, sum), total)?;
        on.run(Shortened(Merge { sides, output }, counts))?;
        Writable::commit(&mut out.count.spare(), 1);
    }
    Ok(())
}

/// Replaces the items with their running folds, as [`Scan`] describes.
#[track_caller]
pub fn scan_counted<const EXCLUSIVE: bool, P: Policy, T: Plain>(
    on: &P,
    items: &mut Counted<T, P::Space>,
    init: Option<T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<()> {
    assert!(init.is_some() || !EXCLUSIVE, "an exclusive scan starts from a value");
    let (items, len, count) = parts(on, items)?;
    let (input, output) = (raw::Map(items, without_payload), raw::NoPayload(items));
    // SAFETY: the items below the count are live, and borrowed uniquely. The job writes each after it has read it.
    unsafe { on.run(Shortened(Scan::<_, _, _, _, EXCLUSIVE> { len, input, output, init, op }, count)) }
}

/// A stable sort by the digits of a key. For items that are sorted by their indices, it waits to learn the count.
#[track_caller]
pub fn sort_counted<P: Policy, T: Plain>(on: &P, items: &mut Counted<T, P::Space>, key: impl KeyOf<T>) -> Result<()> {
    let (data, len, count) = parts(on, items)?;
    // SAFETY: the items below the count are live, and borrowed uniquely.
    unsafe {
        if const { size_of::<T>() <= LARGEST_STAGED } {
            on.run(Shortened(RadixSort { len, data, key }, count))
        } else {
            on.run(RadixSort { len: items.len()?, data, key })
        }
    }
}

/// The slots, their number, and how many of them hold items.
#[track_caller]
fn parts<T: Plain, S: Space>(on: &impl Policy, items: &Counted<T, S>) -> Result<(Memory<T>, usize, StoredLen)> {
    let (raw::Late((slots, count)), len) = bounded(on, &items.rows())?;
    Ok((slots, len, count))
}

type CountedSides<T, F> = (Sides<Memory<T>, Memory<T>, F>, [StoredLen; 2]);

#[track_caller]
fn counted_sides<T: Plain, S: Space, F>(
    on: &impl Policy,
    [left, right]: [&Counted<T, S>; 2],
    less: F,
) -> Result<CountedSides<T, F>> {
    let ((left, left_len, left_count), (right, right_len, right_count)) = (parts(on, left)?, parts(on, right)?);
    left_len.checked_add(right_len).ok_or(RangeError::TooLong)?;
    Ok((Sides { left, left_len, right, right_len, less }, [left_count, right_count]))
}

/// The slots, for writing, even if their items are lost.
#[track_caller]
fn slots_of<T: Plain, S: Space>(on: &impl Policy, items: &mut Counted<T, S>) -> Result<Memory<T>> {
    items.slots.clear();
    Ok(reachable(on, &items.slots.spare())?.0)
}

/// The vector of the count, with no item. So the items are lost unless a job succeeds in writing one.
fn emptied<T: Plain, S: Space>(items: &mut Counted<T, S>) -> &mut Vector<usize, S> {
    items.count.clear();
    &mut items.count
}

/// Runs the job that `job` makes of the slots and their number, and makes its output their count.
///
/// # Safety
/// The job's conditions hold. It writes as many slots as it counts, if that many fit.
#[track_caller]
pub(super) unsafe fn refill<T: Plain, S: Space, J: Primitive<Output = usize>>(
    on: &impl Policy,
    out: &mut Counted<T, S>,
    job: impl FnOnce(Memory<T>, usize) -> J,
) -> Result<()> {
    let (slots, room) = (slots_of(on, out)?, out.capacity());
    let mut count = emptied(out).spare();
    // SAFETY: the caller's promise. The count is written only if it fits.
    unsafe {
        on.run_into(within(room, job(slots, room)), reachable(on, &count)?.0)?;
        Writable::commit(&mut count, 1);
    }
    Ok(())
}

/// # Safety
/// The closure is only called while the lengths are live.
#[inline]
unsafe fn nth_len([left, right]: [StoredLen; 2]) -> impl Fn(usize) -> usize + Plain {
    // SAFETY: the caller's promise.
    move |i| unsafe { (if i == 0 { left } else { right }).within(usize::MAX) }
}

/// # Safety
/// A `T` has a `U` at this offset. The closure is only called with live slots, once for each.
unsafe fn writing_part<T: Plain, U: Plain>(slots: Memory<T>, offset: usize) -> impl Fn(usize, U) + Plain {
    // SAFETY: the caller's promise.
    move |i, part| unsafe { slots.0.at(i).byte_add(offset).cast::<U>().write(part) }
}
