//! The job that sends each item to one of three outputs.

use super::*;
use scramjet_kernels::block::Outlet;
use scramjet_kernels::kernel::three_way::{Counts, Way, add};
use scramjet_kernels::range::{Map, Write, WriteWith};

/// Evaluates each item once, and writes it to the outlet of its way, in order, as far as each has room. The length is
/// not 0.
#[derive(Clone, Copy)]
pub struct ThreeWay<R, A, B, C> {
    pub len: usize,
    pub input: R,
    pub outlets: (Outlet<A>, Outlet<B>, Outlet<C>),
}

type Counted<T> = (Counts, (Way, T));

impl<T: Plain, R: Read<Item = (Way, T)>, A: Write<Item = T>, B: Write<Item = T>, C: Write<Item = T>>
    ThreeWay<R, A, B, C>
{
    /// The same work as a scan of counts, in which an item's count is its slot. Index 0 of `totals` gets the output.
    ///
    /// # Safety
    /// The scan is only run where the conditions of this job hold, and that index is live.
    pub unsafe fn as_scan(
        self,
        totals: impl Write<Item = Counts>,
    ) -> Scan<
        impl Read<Item = Counted<T>>,
        impl Write<Item = Counted<T>>,
        Counts,
        impl Fn(Counts, Counts) -> Counts + Plain,
        false,
    > {
        let Self { len, input, outlets } = self;
        // SAFETY: the caller's promise. Each item raises the count of its own way, and only the last writes the totals.
        let output = WriteWith::new(move |i, (counts @ (firsts, seconds), (way, item)): Counted<T>| unsafe {
            match way {
                Way::First => outlets.0.put(firsts - 1, item),
                Way::Second => outlets.1.put(seconds - 1, item),
                Way::Rest => outlets.2.put(i - firsts - seconds, item),
            }
            if i + 1 == len {
                totals.put(0, counts);
            }
        });
        let counted = |(way, item)| ((usize::from(way == Way::First), usize::from(way == Way::Second)), (way, item));
        Scan { len, input: Map(input, counted), output, init: None, op: add }
    }
}

impl<R: Plain, A: Plain, B: Plain, C: Plain> Job for ThreeWay<R, A, B, C> {
    type Output = Counts;
}
