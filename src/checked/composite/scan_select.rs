//! A selection that is a scan of counts: each item's count is its slot.
//!
//! An item is evaluated once, and its own flag goes with its count. So whatever the closures do, each slot below the
//! total is written exactly once.

use crate::Space;
use crate::backend::gpu::scratch_bytes;
use crate::base::portions::{portion_len, portions};
use crate::checked::*;
use crate::primitive::Scan;
use scramjet_kernels::block::Outlet;
use scramjet_kernels::range::{self as raw, Address, Shifted, WriteWith};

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
    fn keep<W: raw::Write>(outlet: Outlet<W>) -> impl Fn(usize, (usize, W::Item), bool) + Plain {
        move |_, (count, fold), keep| {
            if keep {
                // SAFETY: the output stays borrowed during the scan, and each kept item raises the count.
                unsafe { outlet.put(count - 1, fold) }
            }
        }
    }
    let (output, extent) = reachable(on, &out)?;
    let total =
        visit_folds(on, flagged.map(counted), item_bytes, counting(op), keep(Outlet { output, room: extent.room() }))?;
    let count = fits(read(total)?.map_or(0, |(count, _)| count), extent)?;
    // SAFETY: the output was written as far as it was counted.
    unsafe { W::commit(&mut out, count) };
    Ok(count)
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
        // SAFETY: the slots outlive the scan. An earlier one has written the first, and only the last item writes the
        // other.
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
