//! Thrust's iterators, and our ranges.

use crate::bench::*;
use scramjet::prelude::*;
use scramjet::random::shuffled;

pub fn ranges(on: &impl OnHost, bench: &mut Bench) {
    let Inputs { a, b, sa, order, picks, .. } = bench.inputs;
    let n = a.len();
    bench.case("constant_iterator", |w| copy(on, constant(5).take(n), &mut w.o));
    bench.case("counting_iterator", |w| copy(on, counting(-5).take(n), &mut w.o));
    bench.case("discard_iterator", |w| reduce_by_key(on, sa, b, discard(), &mut w.p, op::plus).map(drop));
    bench.case("offset_iterator", |w| copy(on, a.into_range().skip(n / 3), &mut w.o));
    bench.case("permutation_iterator", |w| inclusive_scan(on, a.into_range().permute(picks), &mut w.o, op::plus));
    bench.case("permutation_iterator, written", |w| {
        inclusive_scan(on, a, (&mut w.o).into_range().permute(order), op::plus)
    });
    bench.case("reverse_iterator", |w| sort_by(on, (&mut w.d).into_range().rev(), coarse));
    bench.case("shuffle_iterator", |w| copy(on, shuffled(n, 7), sizes(&mut w.d)).map(|()| w.d.sort()));
    bench.case("strided_iterator", |w| copy(on, a.into_range().step_by(3), (&mut w.o).into_range().step_by(2)));
    bench.case("tabulate_output_iterator", |w| {
        w.shared(on, |d| copy(on, b, write_with(|i, x: Item| _ = d.fetch_add(i / 2, x))))
    });
    bench.case("transform_input_output_iterator", |w| {
        inclusive_scan_in_place(on, (&mut w.d).into_range().bimap(mix, |x| -x), op::plus)
    });
    bench.case("transform_iterator", |w| copy(on, a.into_range().map(mix), &mut w.o));
    bench.case("transform_output_iterator", |w| copy_if(on, a, (&mut w.o).into_range().map_write(mix), odd).map(drop));
    bench.case("zip_iterator", |w| sort(on, zip((&mut w.d, &mut w.e))));
}
