//! Selections that are a scan of counts: each item's count is its slot.
//!
//! An item is evaluated once, and its own flag goes with its count. So whatever the closures do, each slot below the
//! total is written exactly once.

use crate::backend::gpu::scratch_bytes;
use crate::base::portions::{portion_len, portions};
use crate::checked::*;
use crate::primitive::Scan;
use scramjet_kernels::range::{self as raw, Memory, Shifted, WriteWith};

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

/// Writes each item to the output that it names, in order, and gives the number in each.
#[track_caller]
pub fn partition_three_ways<T: Plain>(
    on: &impl Policy,
    input: impl Readable<Item = (Way, T)>,
    (mut first, mut second, mut rest): (impl Writable<Item = T>, impl Writable<Item = T>, impl Writable<Item = T>),
) -> Result<(usize, usize, usize)> {
    type Counts = (usize, usize);
    fn counted<T>((way, item): (Way, T)) -> (Counts, (Way, T)) {
        ((usize::from(way == Way::First), usize::from(way == Way::Second)), (way, item))
    }
    #[inline]
    fn add(a: Counts, b: Counts) -> Counts {
        (a.0 + b.0, a.1 + b.1)
    }
    fn deal<T, A: raw::Write<Item = T>, B: raw::Write<Item = T>, C: raw::Write<Item = T>>(
        slots: (Slots<A>, Slots<B>, Slots<C>),
    ) -> impl Fn(usize, Counts, (Way, T)) + Plain {
        // SAFETY: the outputs stay borrowed during the scan, and each item raises the count of its own way.
        move |i, (firsts, seconds), (way, item)| unsafe {
            match way {
                Way::First => slots.0.put_last(firsts, item),
                Way::Second => slots.1.put_last(seconds, item),
                Way::Rest => slots.2.put_last(i + 1 - firsts - seconds, item),
            }
        }
    }
    let (a, b, c) = (reachable(on, &first)?, reachable(on, &second)?, reachable(on, &rest)?);
    let slots = (Slots(a.0, a.1.room()), Slots(b.0, b.1.room()), Slots(c.0, c.1.room()));
    let len = input.try_len()?;
    let (firsts, seconds) = visit_folds(on, input.map(counted), size_of::<T>(), add, deal(slots))?.unwrap_or((0, 0));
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
    let count = fits(total.map_or(0, |(count, _)| count), extent)?;
    // SAFETY: the output was written as far as it was counted.
    unsafe { W::commit(&mut out, count) };
    Ok(count)
}

/// Calls `visit` once with the index, the running fold and the payload of each item. Gives the last fold.
///
/// A fold may be far larger than the `item_bytes` of input behind it. A long scan then goes in portions, since its
/// scratch grows with the folds.
#[track_caller]
fn visit_folds<A: Plain, P: Plain>(
    on: &impl Policy,
    items: impl Readable<Item = (A, P)>,
    item_bytes: usize,
    op: impl Fn(A, A) -> A + Plain,
    visit: impl Fn(usize, A, P) + Plain,
) -> Result<Option<A>> {
    fn visitor<A: Plain, P: Plain>(
        (first, len): (usize, usize),
        last: Memory<A>,
        visit: impl Fn(usize, A, P) + Plain,
    ) -> impl raw::Write<Item = (A, P)> {
        WriteWith::new(move |i, (fold, payload)| {
            visit(first + i, fold, payload);
            if i + 1 == len {
                // SAFETY: the slot outlives the scan, and only this item writes it.
                unsafe { raw::Write::put(&last, 0, fold) }
            }
        })
    }
    let (inner, len) = bounded(on, &items)?;
    if len == 0 {
        return Ok(None);
    }
    let mut last = Vector::with_capacity(on, 1)?;
    let slot = reachable(on, &last.spare())?.0;
    let scan = |by, len, init| Scan::<_, _, _, _, false> {
        len,
        input: Shifted { inner, by },
        output: visitor((by, len), slot, visit),
        init,
        op,
    };
    // A portion that starts at a round index keeps its loads wide.
    let most =
        portion_len(len, item_bytes, scratch_bytes(scan(0, len, None))).checked_next_multiple_of(256).unwrap_or(len);
    portions(len, most).try_fold(None, |before, part| {
        last.clear();
        // SAFETY: the indices of the part are live, and the last of them writes the slot.
        unsafe {
            on.run(scan(part.start, part.len(), before))?;
            Writable::commit(&mut last.spare(), 1);
        }
        Ok(last.to_vec()?.pop())
    })
}
