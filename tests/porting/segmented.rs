//! What CUB adds. CUB needs a GPU, so Thrust stands in for it, with a call for each segment or bin.

use crate::bench::*;
use scramjet::prelude::*;

pub fn segments(on: &impl OnHost, bench: &mut Bench) {
    let Inputs { a, b, sa, offsets, .. } = bench.inputs;
    let starts = offsets[..offsets.len() - 1].into_range();
    let lengths = zip((starts, &offsets[1..])).map(|(start, end)| end - start);
    bench.case("segmented_reduce", |w| segmented_reduce(on, a, offsets, &mut w.o, 4, op::plus));
    bench.case("segmented_inclusive_scan", |w| segmented_inclusive_scan(on, a, offsets, &mut w.o, last_odd));
    bench.case("segmented_inclusive_scan_in_place", |w| {
        segmented_inclusive_scan_in_place(on, &mut w.d, offsets, op::plus)
    });
    bench.case("segmented_inclusive_scan_from", |w| {
        segmented_inclusive_scan_from(on, a, offsets, &mut w.o, 4, op::plus)
    });
    bench.case("segmented_exclusive_scan", |w| segmented_exclusive_scan(on, a, offsets, &mut w.o, 4, last_odd));
    bench.case("segmented_exclusive_scan_in_place", |w| {
        segmented_exclusive_scan_in_place(on, &mut w.d, offsets, 4, op::plus)
    });
    bench.case("segmented_sort", |w| segmented_sort(on, &mut w.d, offsets));
    bench.case("segmented_sort_by_key_by", |w| segmented_sort_by_key_by(on, &mut w.d, &mut w.e, offsets, coarse));
    bench.case("segmented_lower_bound_by", |w| {
        segmented_lower_bound_by(on, sa, offsets, a, offsets, sizes(&mut w.o), coarse)
    });
    bench.case("segmented_upper_bound_by", |w| {
        segmented_upper_bound_by(on, sa, offsets, a, offsets, sizes(&mut w.o), coarse)
    });
    bench.case("segmented_top_k", |w| segmented_top_k(on, a, offsets, &mut w.o, 2));
    bench.case("segmented_top_k_by_key", |w| segmented_top_k_by_key(on, a, b, offsets, &mut w.o, &mut w.p, 2));
    bench.case("top_k_by_key", |w| top_k_by_key(on, a, b, &mut w.o, &mut w.p, 5));
    bench.case("batched_copy", |w| batched_copy(on, a, starts, lengths, starts.map(|start| 2 * start), &mut w.o));
}

pub fn runs_and_bins(on: &impl OnHost, bench: &mut Bench) {
    let Inputs { a, sa, offsets, .. } = bench.inputs;
    let lengths = zip_shortest((offsets, &offsets[1..])).map(|(start, end)| end - start);
    let n = a.len();
    bench.case("run_length_encode", |w| run_length_encode(on, sa, &mut w.o, sizes(&mut w.p)));
    bench.case("run_length_encode_by", |w| run_length_encode_by(on, a, &mut w.o, sizes(&mut w.p), alike));
    bench.case("run_length_decode", |w| {
        run_length_decode(on, 0..offsets.len() as Item - 1, lengths, &mut w.o).map(drop)
    });
    bench.case("histogram_even", |w| histogram_even(on, a, sizes(&mut w.o), 3, 0..12));
    bench.case("histogram_by_edges", |w| histogram_by_edges(on, a, &[-2, 1, 9], sizes(&mut w.o)));
    bench.case("three_way_partition", |w| three_way_partition(on, &mut w.d, odd, small).map(drop));
    bench.case("nth_element_by", |w| {
        if n == 0 { Ok(()) } else { nth_element_by(on, &mut w.d, n / 2, op::less).map(|()| _ = w.sort_parts(n / 2)) }
    });
}
