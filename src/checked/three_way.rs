//! The job that sends each item to one of three outputs.

use super::*;
use crate::primitive::{Judged, ThreeWay};
use core::marker::PhantomData;
use scramjet_kernels::block::Outlet;
use scramjet_kernels::fault::{Fault, KernelFault};
use scramjet_kernels::kernel::three_way::Counts;
pub use scramjet_kernels::kernel::three_way::Way;
use scramjet_kernels::range::{Discard, Write, WriteWith};

/// Writes each item to the output that it names, in order, and gives the number in each.
#[track_caller]
pub fn partition_three_ways<T: Plain>(
    on: &impl Policy,
    input: impl Readable<Item = (Way, T)>,
    (mut first, mut second, mut rest): (impl Writable<Item = T>, impl Writable<Item = T>, impl Writable<Item = T>),
) -> Result<(usize, usize, usize)> {
    fn outlet<W>((output, extent): (W, Extent)) -> Outlet<W> {
        Outlet { output, room: extent.room() }
    }
    let (a, b, c) = (reachable(on, &first)?, reachable(on, &second)?, reachable(on, &rest)?);
    let ((input, len), outlets) = (bounded(on, &input)?, (outlet(a), outlet(b), outlet(c)));
    // SAFETY: the lengths are the ranges' own, and borrows keep them apart. Each output is written as far as it is
    // counted, if that fits.
    unsafe {
        let (firsts, seconds) = if len == 0 { (0, 0) } else { on.run(ThreeWay { len, input, outlets })? };
        let counts = (fits(firsts, a.1)?, fits(seconds, b.1)?, fits(len - firsts - seconds, c.1)?);
        Writable::commit(&mut first, counts.0);
        Writable::commit(&mut second, counts.1);
        Writable::commit(&mut rest, counts.2);
        Ok(counts)
    }
}

/// The items of the first way, then those of the second, and then the rest, each in order. It is the fault of a key
/// unless the first two have these sizes.
#[track_caller]
pub fn arranged<P: Policy, T: Plain, V: Plain>(
    on: &P,
    input: impl Readable<Item = (Way, T)>,
    (carried, sizes): (&Carried<V, P::Space>, impl Fn(V) -> Counts + Plain),
) -> Result<Vector<T, P::Space>> {
    let (input, len) = bounded(on, &input)?;
    let mut all = Vector::with_capacity(on, len)?;
    let (slots, _) = reachable(on, &all.spare())?;
    // The sizes are worked out once, so that every item gets the same ones whatever the closure does.
    let sizes = carried.map(on, sizes)?;
    let stored = sizes.view();
    let part = |way: Way| {
        let output = WriteWith::new(move |i: usize, item| {
            let (firsts, seconds) = stored.get();
            let start = firsts.min(len);
            let end = start + seconds.min(len - start);
            let (from, to) = match way {
                Way::First => (0, start),
                Way::Second => (start, end),
                Way::Rest => (end, len),
            };
            if i < to - from {
                // SAFETY: the parts are apart, and lie in the vector, which outlives the job.
                unsafe { slots.put(from + i, item) }
            }
        });
        Outlet { output, room: len }
    };
    let judge = move |totals| (totals != stored.get()).then_some(Fault::of(KernelFault::UnsteadyKey));
    // SAFETY: if the totals are the sizes, each part has been filled, and otherwise the call stops.
    unsafe {
        if len > 0 {
            let job = ThreeWay { len, input, outlets: (part(Way::First), part(Way::Second), part(Way::Rest)) };
            on.run_into(Judged(job, judge), Discard(PhantomData))?;
        }
        Writable::commit(&mut all.spare(), len);
    }
    Ok(all)
}
