//! Sorts, and the algorithms on sorted ranges.

use crate::bench::*;
use scramjet::prelude::*;

pub fn sorts(on: &impl OnHost, bench: &mut Bench) {
    let Inputs { a, sa, order, .. } = bench.inputs;
    // Thrust's plain sorts may reorder ties, so they get none that would show.
    bench.case("sort", |w| sort(on, &mut w.d));
    bench.case("sort, by", |w| sort_by(on, &mut w.d, op::greater));
    bench.case("sort_by_key", |w| {
        w.p = order.to_vec();
        sort_by_key(on, &mut w.p, &mut w.d)
    });
    bench.case("stable_sort", |w| sort(on, &mut w.e));
    bench.case("stable_sort, by", |w| sort_by(on, &mut w.d, coarse));
    bench.case("stable_sort, on", |w| sort_on(on, &mut w.d, quarter));
    bench.case("stable_sort_by_key", |w| sort_by_key(on, &mut w.d, &mut w.e));
    bench.case("stable_sort_by_key, by", |w| sort_by_key_by(on, &mut w.d, &mut w.e, coarse));
    bench.case("stable_sort_by_key, indices", |w| copy(on, argsort(on, a)?.view().map(|i| i as Item), &mut w.e));
    bench.case("is_sorted", |_| Ok((is_sorted(on, a)?, is_sorted(on, sa)?)));
    bench.case("is_sorted, by", |_| Ok((is_sorted_by(on, a, coarse)?, is_sorted_by(on, sa, coarse)?)));
    bench.case("is_sorted_until", |_| is_sorted_until(on, a));
    bench.case("is_sorted_until, by", |_| is_sorted_until_by(on, a, coarse));
}

pub fn merges(on: &impl OnHost, bench: &mut Bench) {
    let Inputs { a, b, sa, sb, .. } = bench.inputs;
    let vb = &b[..sb.len()];
    bench.case("merge", |w| merge(on, sa, sb, &mut w.o));
    bench.case("merge, by", |w| merge_by(on, sa, sb, &mut w.o, coarse));
    bench.case("merge, on", |w| merge_on(on, sa, sb, &mut w.o, quarter));
    bench.case("merge_by_key", |w| merge_by_key(on, sa, sb, a, vb, &mut w.o, &mut w.p));
    bench.case("merge_by_key, by", |w| merge_by_key_by(on, sa, sb, a, vb, &mut w.o, &mut w.p, coarse));

    bench.case("set_difference", |w| set_difference(on, sa, sb, &mut w.o));
    bench.case("set_difference, by", |w| set_difference_by(on, sa, sb, &mut w.o, coarse));
    bench.case("set_difference, on", |w| set_difference_on(on, sb, sa, &mut w.o, quarter));
    bench.case("set_difference_by_key", |w| set_difference_by_key(on, sa, sb, a, &mut w.o, &mut w.p));
    bench.case("set_difference_by_key, by", |w| set_difference_by_key_by(on, sa, sb, a, &mut w.o, &mut w.p, coarse));

    bench.case("set_intersection", |w| set_intersection(on, sa, sb, &mut w.o));
    bench.case("set_intersection, by", |w| set_intersection_by(on, sa, sb, &mut w.o, coarse));
    bench.case("set_intersection, on", |w| set_intersection_on(on, sb, sa, &mut w.o, quarter));
    bench.case("set_intersection_by_key", |w| set_intersection_by_key(on, sa, sb, a, &mut w.o, &mut w.p));
    bench
        .case("set_intersection_by_key, by", |w| set_intersection_by_key_by(on, sa, sb, a, &mut w.o, &mut w.p, coarse));

    bench.case("set_symmetric_difference", |w| set_symmetric_difference(on, sa, sb, &mut w.o));
    bench.case("set_symmetric_difference, by", |w| set_symmetric_difference_by(on, sa, sb, &mut w.o, coarse));
    bench.case("set_symmetric_difference, on", |w| set_symmetric_difference_on(on, sb, sa, &mut w.o, quarter));
    bench.case("set_symmetric_difference_by_key", |w| {
        set_symmetric_difference_by_key(on, sa, sb, a, vb, &mut w.o, &mut w.p)
    });
    bench.case("set_symmetric_difference_by_key, by", |w| {
        set_symmetric_difference_by_key_by(on, sa, sb, a, vb, &mut w.o, &mut w.p, coarse)
    });

    bench.case("set_union", |w| set_union(on, sa, sb, &mut w.o));
    bench.case("set_union, by", |w| set_union_by(on, sa, sb, &mut w.o, coarse));
    bench.case("set_union, on", |w| set_union_on(on, sb, sa, &mut w.o, quarter));
    bench.case("set_union_by_key", |w| set_union_by_key(on, sa, sb, a, vb, &mut w.o, &mut w.p));
    bench.case("set_union_by_key, by", |w| set_union_by_key_by(on, sa, sb, a, vb, &mut w.o, &mut w.p, coarse));
}

pub fn searches(on: &impl OnHost, bench: &mut Bench) {
    let Inputs { a, sa, sb, .. } = bench.inputs;
    bench.case("lower_bound", |_| lower_bound(on, sa, 3));
    bench.case("lower_bound, by", |_| lower_bound_by(on, sa, 2, coarse));
    bench.case("lower_bound, each", |w| lower_bound_each(on, sb, a, sizes(&mut w.o)));
    bench.case("lower_bound, each by", |w| lower_bound_each_by(on, sb, a, sizes(&mut w.o), coarse));
    bench.case("upper_bound", |_| upper_bound(on, sa, 3));
    bench.case("upper_bound, by", |_| upper_bound_by(on, sa, 2, coarse));
    bench.case("upper_bound, each", |w| upper_bound_each(on, sb, a, sizes(&mut w.o)));
    bench.case("upper_bound, each by", |w| upper_bound_each_by(on, sb, a, sizes(&mut w.o), coarse));
    bench.case("binary_search", |_| binary_search(on, sa, 3));
    bench.case("binary_search, by", |_| binary_search_by(on, sa, 2, coarse));
    bench.case("binary_search, each", |w| binary_search_each(on, sb, a, bits(&mut w.o)));
    bench.case("binary_search, each by", |w| binary_search_each_by(on, sb, a, bits(&mut w.o), coarse));
    bench.case("equal_range", |_| equal_range(on, sa, 3));
    bench.case("equal_range, by", |_| equal_range_by(on, sa, 2, coarse));
    bench.case("equal_range, each", |w| equal_range_each(on, sb, a, zip((sizes(&mut w.o), sizes(&mut w.p)))));
    bench.case("equal_range, each by", |w| {
        equal_range_each_by(on, sb, a, zip((sizes(&mut w.o), sizes(&mut w.p))), coarse)
    });
}

fn bits(out: &mut [Item]) -> impl Sink<Host, Item = bool> {
    out.into_range().map_write(|bit: bool| Item::from(bit))
}
