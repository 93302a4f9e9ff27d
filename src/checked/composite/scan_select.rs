//! Selections that are a scan of counts: each item's count is its slot.
//!
//! An item is evaluated once, and its own flag goes with its count. So whatever the closures do, each slot below the
//! total is written exactly once.

use crate::backend::gpu::scratch_bytes;
use crate::base::portions::{portion_len, portions};
use crate::checked::*;
use crate::primitive::Scan;
use crate::{Range, ScalarView, Space, constant};
use scramjet_kernels::fault::KernelFault;
use scramjet_kernels::range::{self as raw, Address, Shifted, WriteWith};

/// Which of three outputs an item goes to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    First,
    Second,
    Rest,
}

/// A raw output, and how many of its slots are live.
#[derive(Clone, Copy)]
struct Slots<W>(W, usize);

impl<W: raw::Write> Slots<W> {
    /// Writes the last of `count` items, if it fits.
    ///
    /// # Safety
    /// The slots are live, and no other call has this count, which is not 0.
    #[inline]
    unsafe fn put_last(&self, count: usize, item: W::Item) {
        if count <= self.1 {
            // SAFETY: the caller's promise.
            unsafe { self.0.put(count - 1, item) }
        }
    }
}

/// How many items go the first way, and how many the second.
type Counts = (usize, usize);

fn counted<T>((way, item): (Way, T)) -> (Counts, (Way, T)) {
    ((usize::from(way == Way::First), usize::from(way == Way::Second)), (way, item))
}

#[inline]
fn add(a: Counts, b: Counts) -> Counts {
    (a.0 + b.0, a.1 + b.1)
}

/// # Safety
/// The closure is only called by a scan of counts, while the slots that `slots` gives are live and apart.
unsafe fn deal<T, A: raw::Write<Item = T>, B: raw::Write<Item = T>, C: raw::Write<Item = T>>(
    slots: impl Fn() -> (Slots<A>, Slots<B>, Slots<C>) + Plain,
) -> impl Fn(usize, Counts, (Way, T)) + Plain {
    // SAFETY: the caller's promise, and each item raises the count of its own way.
    move |i, (firsts, seconds), (way, item)| unsafe {
        match way {
            Way::First => slots().0.put_last(firsts, item),
            Way::Second => slots().1.put_last(seconds, item),
            Way::Rest => slots().2.put_last(i + 1 - firsts - seconds, item),
        }
    }
}

/// The items of the first way, then those of the second, and then the rest, each in order. It is the fault of a key
/// unless the first two have these sizes.
#[track_caller]
pub fn arranged<P: Policy, T: Plain, V: Plain>(
    on: &P,
    input: impl Readable<Item = (Way, T)>,
    (carried, sizes): (CarriedView<V>, impl Fn(V) -> Counts + Plain),
) -> Result<Vector<T, P::Space>> {
    let len = input.try_len()?;
    let mut all = Vector::with_capacity(on, len)?;
    let (inner, _) = reachable(on, &all.spare())?;
    // The sizes are stored, so that every item gets the same ones whatever the closure does.
    let sizes = collect(on, constant(()).take(1).map(move |()| sizes(carried.get())))?;
    let stored = ScalarView(sizes.view());
    let parts = move || {
        let start = stored.get().0.min(len);
        let end = start + stored.get().1.min(len - start);
        let part = |by, end| Slots(Shifted { inner, by }, end - by);
        (part(0, start), part(start, end), part(end, len))
    };
    // SAFETY: the parts are apart. If the totals are the sizes, each has been filled, and otherwise the call stops.
    unsafe {
        if let Some(totals) = visit_folds(on, input.map(counted), size_of::<T>(), add, deal(parts))? {
            let are_wrong = totals.view().map(move |totals| totals != stored.get());
            refuse_any(on, are_wrong, KernelFault::UnsteadyKey)?;
        }
        Writable::commit(&mut all.spare(), len);
    }
    Ok(all)
}

/// Writes each item to the output that it names, in order, and gives the number in each.
#[track_caller]
pub fn partition_three_ways<T: Plain>(
    on: &impl Policy,
    input: impl Readable<Item = (Way, T)>,
    (mut first, mut second, mut rest): (impl Writable<Item = T>, impl Writable<Item = T>, impl Writable<Item = T>),
) -> Result<(usize, usize, usize)> {
    let (a, b, c) = (reachable(on, &first)?, reachable(on, &second)?, reachable(on, &rest)?);
    let slots = (Slots(a.0, a.1.room()), Slots(b.0, b.1.room()), Slots(c.0, c.1.room()));
    let len = input.try_len()?;
    // SAFETY: the outputs stay borrowed during the scan.
    let totals = visit_folds(on, input.map(counted), size_of::<T>(), add, unsafe { deal(always(slots)) })?;
    let (firsts, seconds) = read(totals)?.unwrap_or((0, 0));
    let counts = (fits(firsts, a.1)?, fits(seconds, b.1)?, fits(len - firsts - seconds, c.1)?);
    // SAFETY: each output was written as far as it was counted.
    unsafe {
        Writable::commit(&mut first, counts.0);
        Writable::commit(&mut second, counts.1);
        Writable::commit(&mut rest, counts.2);
    }
    Ok(counts)
}

/// Of the running folds of the terms, writes those at a `true` flag, in order, and gives their number.
///
/// Each term stands for `item_bytes` of input.
#[track_caller]
pub fn select_folds<A: Plain, W: Writable<Item = A>>(
    on: &impl Policy,
    flagged: impl Readable<Item = (bool, A)>,
    item_bytes: usize,
    mut out: W,
    op: impl Fn(A, A) -> A + Plain,
) -> Result<usize> {
    fn counted<A>((keep, term): (bool, A)) -> ((usize, A), bool) {
        ((usize::from(keep), term), keep)
    }
    fn counting<A>(op: impl Fn(A, A) -> A + Plain) -> impl Fn((usize, A), (usize, A)) -> (usize, A) + Plain {
        move |a, b| (a.0 + b.0, op(a.1, b.1))
    }
    fn keep<W: raw::Write>(slots: Slots<W>) -> impl Fn(usize, (usize, W::Item), bool) + Plain {
        move |_, (count, fold), keep| {
            if keep {
                // SAFETY: the output stays borrowed during the scan, and each kept item raises the count.
                unsafe { slots.put_last(count, fold) }
            }
        }
    }
    let (output, extent) = reachable(on, &out)?;
    let total = visit_folds(on, flagged.map(counted), item_bytes, counting(op), keep(Slots(output, extent.room())))?;
    let count = fits(read(total)?.map_or(0, |(count, _)| count), extent)?;
    // SAFETY: the output was written as far as it was counted.
    unsafe { W::commit(&mut out, count) };
    Ok(count)
}

fn always<T: Plain>(value: T) -> impl Fn() -> T + Plain {
    move || value
}

fn read<A: Plain, S: Space>(fold: Option<Vector<A, S>>) -> Result<Option<A>> {
    fold.map_or(Ok(None), |fold| fold.first())
}

/// Calls `visit` once with the index, the running fold and the payload of each item. Gives the last fold,
/// where it lies.
///
/// A fold may be far larger than the `item_bytes` of input behind it. A long scan then goes in portions, since its
/// scratch grows with the folds.
#[track_caller]
fn visit_folds<X: Policy, A: Plain, P: Plain>(
    on: &X,
    items: impl Readable<Item = (A, P)>,
    item_bytes: usize,
    op: impl Fn(A, A) -> A + Plain,
    visit: impl Fn(usize, A, P) + Plain,
) -> Result<Option<Vector<A, X::Space>>> {
    /// The first slot has the fold of the portions before, unless `first` is 0. The second gets that with this portion.
    fn visitor<A: Plain, P: Plain>(
        (first, len): (usize, usize),
        (before, through): (Address<A>, Address<A>),
        op: impl Fn(A, A) -> A + Plain,
        visit: impl Fn(usize, A, P) + Plain,
    ) -> impl raw::Write<Item = (A, P)> {
        // SAFETY: the slots outlive the scan. An earlier one has written the first, and only the last item writes the other.
        WriteWith::new(move |i, (fold, payload)| unsafe {
            let fold = if first > 0 { op(before.at(0).read(), fold) } else { fold };
            visit(first + i, fold, payload);
            if i + 1 == len {
                through.at(0).write(fold)
            }
        })
    }
    let (inner, len) = bounded(on, &items)?;
    if len == 0 {
        return Ok(None);
    }
    let (on, mut carries) = (&on.for_inner_jobs(), [Vector::with_capacity(on, 1)?, Vector::with_capacity(on, 1)?]);
    let mut slots = (reachable(on, &carries[0].spare())?.0.0, reachable(on, &carries[1].spare())?.0.0);
    let scan = |by, len, slots| Scan::<_, _, _, _, false> {
        len,
        input: Shifted { inner, by },
        output: visitor((by, len), slots, op, visit),
        init: None,
        op,
    };
    // A portion that starts at a round index keeps its loads wide.
    let most =
        portion_len(len, item_bytes, scratch_bytes(scan(0, len, slots))).checked_next_multiple_of(256).unwrap_or(len);
    for part in portions(len, most) {
        // SAFETY: the indices of the part are live.
        unsafe { on.run(scan(part.start, part.len(), slots))? };
        carries.swap(0, 1);
        slots = (slots.1, slots.0);
    }
    // SAFETY: the last item has written it.
    unsafe { Writable::commit(&mut carries[0].spare(), 1) };
    let [last, _] = carries;
    Ok(Some(last))
}
