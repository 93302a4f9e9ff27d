//! The algorithms that need no order.

use crate::bench::*;
use scramjet::prelude::*;

pub fn items(on: &impl OnHost, bench: &mut Bench) {
    let Inputs { a, b, flags, order, picks, .. } = bench.inputs;
    let n = a.len();
    let flags = flags.into_range().map(odd);
    bench.case("transform", |w| transform(on, a, &mut w.o, mix));
    bench.case("transform, binary", |w| transform(on, zip((a, b)), &mut w.o, |(x, y)| blend(x, y)));
    bench.case("transform, in place", |w| transform_in_place(on, &mut w.d, mix));
    bench.case("transform, binary in place", |w| transform_in_place_with(on, b, &mut w.d, blend));
    bench.case("transform_n", |w| transform(on, a.into_range().take(n / 2), &mut w.o, mix));
    bench.case("transform_if", |w| transform_if(on, a, &mut w.o, mix, odd));
    bench.case("transform_if, stencil", |w| transform_where(on, a, flags, &mut w.o, mix));
    bench.case("transform_if, binary", |w| transform_where(on, zip((a, b)), flags, &mut w.o, |(x, y)| blend(x, y)));
    bench.case("transform_if_n", |w| transform_if(on, &a[..n / 2], &mut w.o, mix, odd));
    bench.case("adjacent_difference", |w| adjacent_difference(on, a, &mut w.o, op::minus));
    bench.case("adjacent_difference, in place", |w| adjacent_difference_in_place(on, &mut w.d, blend));
    bench.case("replace", |w| replace(on, &mut w.d, 3, 99));
    bench.case("replace_if", |w| replace_if(on, &mut w.d, 99, odd));
    bench.case("replace_if, stencil", |w| replace_where(on, &mut w.d, flags, 99));
    bench.case("replace_copy", |w| replace_copy(on, a, &mut w.o, 3, 99));
    bench.case("replace_copy_if", |w| replace_copy_if(on, a, &mut w.o, 99, odd));
    bench.case("replace_copy_if, stencil", |w| replace_copy_where(on, a, flags, &mut w.o, 99));

    bench.case("fill", |w| fill(on, &mut w.d, 9));
    bench.case("fill_n", |w| fill(on, (&mut w.d).into_range().take(n / 2), 9));
    bench.case("generate", |w| tabulate(on, &mut w.d, |_| 5));
    bench.case("generate_n", |w| tabulate(on, &mut w.d[..n / 2], |_| 5));
    bench.case("sequence", |w| sequence(on, &mut w.d, 0, 1));
    bench.case("sequence, step", |w| sequence(on, &mut w.d, 7, -3));
    bench.case("tabulate", |w| tabulate(on, &mut w.d, |i| mix(i as Item)));
    bench.case("uninitialized_fill", |w| w.grown(on, n, |v| fill(on, v.spare(), 9)));
    bench.case("uninitialized_fill_n", |w| w.grown(on, n, |v| fill(on, v.spare().take(n / 2), 9)));
    bench.case("for_each", |w| w.shared(on, |d| for_each(on, picks, |i| _ = d.fetch_add(i as usize, 1))));
    bench.case("for_each_n", |w| w.shared(on, |d| for_each(on, &picks[..n / 2], |i| _ = d.fetch_add(i as usize, 1))));
    bench.case("copy", |w| copy(on, a, &mut w.o));
    bench.case("copy_n", |w| copy(on, &a[..n / 2], &mut w.o));
    bench.case("uninitialized_copy", |w| w.grown(on, n, |v| copy(on, b, v.spare())));
    bench.case("uninitialized_copy_n", |w| w.grown(on, n, |v| copy(on, &b[..n / 2], v.spare())));
    bench.case("swap_ranges", |w| swap_ranges(on, &mut w.d, &mut w.e));

    bench.case("gather", |w| gather(on, picks, a, &mut w.o));
    bench.case("gather_if", |w| gather_where(on, picks, flags, a, &mut w.o));
    bench.case("scatter", |w| scatter(on, a, order, &mut w.o));
    bench.case("scatter_if", |w| scatter_where(on, a, order, flags, &mut w.o));
    bench.case("reverse", |w| reverse(on, &mut w.d));
    bench.case("reverse_copy", |w| reverse_copy(on, a, &mut w.o));
    bench.case("rotate", |w| rotate(on, &mut w.d, n / 3));
    bench.case("rotate_copy", |w| rotate_copy(on, a, &mut w.o, n / 3));
    bench.case("shift_left", |w| shift_left(on, &mut w.d, n / 3));
    bench.case("shift_right", |w| shift_right(on, &mut w.d, n / 3));

    // A shuffle's order is not specified, so only its items are compared.
    bench.case("shuffle", |w| shuffle(on, &mut w.d, 7).map(|()| w.d.sort()));
    bench.case("shuffle_copy", |w| shuffle_copy(on, b, &mut w.d, 7).map(|()| w.d.sort()));
}

pub fn reductions(on: &impl OnHost, bench: &mut Bench) {
    let Inputs { a, b, sa, .. } = bench.inputs;
    bench.case("reduce", |_| reduce(on, a, 0, op::plus));
    bench.case("reduce, operator", |_| reduce(on, a, 4, op::max));
    bench.case("reduce_into", |w| reduce_into(on, a, &mut w.o, 4, op::plus));
    bench.case("transform_reduce", |_| reduce(on, a.into_range().map(mix), 4, op::plus));
    bench.case("inner_product", |_| reduce(on, zip((a, b)).map(|(x, y)| x * y), 4, op::plus));
    bench.case("reduce_by_key", |w| reduce_by_key(on, sa, b, &mut w.o, &mut w.p, op::plus));
    bench.case("reduce_by_key, by", |w| reduce_by_key_by(on, a, b, &mut w.o, &mut w.p, alike, last_odd));
    bench.case("count", |_| count(on, a, 3));
    bench.case("count_if", |_| count_if(on, a, odd));
    bench.case("min_element", |_| min_element(on, a).map(position));
    bench.case("min_element, by", |_| min_element_by(on, a, coarse).map(position));
    bench.case("min_element, on", |_| min_element_on(on, a, quarter).map(position));
    bench.case("max_element", |_| max_element(on, a).map(position));
    bench.case("max_element, by", |_| max_element_by(on, a, coarse).map(position));
    bench.case("max_element, on", |_| max_element_on(on, a, quarter).map(position));
    bench.case("minmax_element", |_| minmax_element(on, a).map(positions));
    bench.case("minmax_element, by", |_| minmax_element_by(on, a, coarse).map(positions));
}

pub fn scans(on: &impl OnHost, bench: &mut Bench) {
    let Inputs { a, b, sa, .. } = bench.inputs;
    bench.case("inclusive_scan", |w| inclusive_scan(on, a, &mut w.o, op::plus));
    bench.case("inclusive_scan, in place", |w| inclusive_scan_in_place(on, &mut w.d, last_odd));
    bench.case("inclusive_scan, from", |w| inclusive_scan_from(on, a, &mut w.o, 4, op::plus));
    bench.case("inclusive_scan, from in place", |w| inclusive_scan_from_in_place(on, &mut w.d, 4, last_odd));
    bench.case("exclusive_scan", |w| exclusive_scan(on, a, &mut w.o, 0, op::plus));
    bench.case("exclusive_scan, in place", |w| exclusive_scan_in_place(on, &mut w.d, 4, last_odd));
    bench.case("transform_inclusive_scan", |w| inclusive_scan(on, a.into_range().map(mix), &mut w.o, op::plus));
    bench.case("transform_exclusive_scan", |w| exclusive_scan(on, a.into_range().map(mix), &mut w.o, 4, op::plus));
    bench.case("inclusive_scan_by_key", |w| inclusive_scan_by_key(on, sa, b, &mut w.o, op::plus));
    bench.case("inclusive_scan_by_key, by", |w| inclusive_scan_by_key_by(on, a, b, &mut w.o, alike, last_odd));
    bench.case("inclusive_scan_by_key, in place", |w| inclusive_scan_by_key_in_place(on, sa, &mut w.e, op::plus));
    bench.case("inclusive_scan_by_key, in place by", |w| {
        inclusive_scan_by_key_in_place_by(on, a, &mut w.e, alike, op::plus)
    });
    bench.case("exclusive_scan_by_key", |w| exclusive_scan_by_key(on, sa, b, &mut w.o, 4, op::plus));
    bench.case("exclusive_scan_by_key, by", |w| exclusive_scan_by_key_by(on, a, b, &mut w.o, 4, alike, last_odd));
    bench.case("exclusive_scan_by_key, in place", |w| exclusive_scan_by_key_in_place(on, sa, &mut w.e, 0, op::plus));
    bench.case("exclusive_scan_by_key, in place by", |w| {
        exclusive_scan_by_key_in_place_by(on, a, &mut w.e, 4, alike, op::plus)
    });
}

pub fn finds(on: &impl OnHost, bench: &mut Bench) {
    let Inputs { a, b, sa, sb, order, .. } = bench.inputs;
    bench.case("find", |_| find(on, order, 1));
    bench.case("find_if", |_| find_if(on, order, small));
    bench.case("find_if_not", |_| find_if_not(on, sa, small));
    bench.case("mismatch", |_| mismatch(on, sb, sa));
    bench.case("mismatch, by", |_| mismatch_by(on, sb, sa, alike));
    bench.case("equal", |w| Ok((equal(on, a, &w.d)?, equal(on, a, b)?)));
    bench.case("equal, by", |w| Ok((equal_by(on, a, &w.d, alike)?, equal_by(on, a, b, alike)?)));
    bench.case("all_of", |_| all_of(on, a, small));
    bench.case("any_of", |_| any_of(on, a, odd));
    bench.case("none_of", |_| none_of(on, a, odd));
    bench.case("adjacent_find", |_| adjacent_find(on, a));
    bench.case("adjacent_find, by", |_| adjacent_find_by(on, a, coarse));
    bench.case("is_heap", |_| Ok((is_heap(on, a)?, is_heap(on, sa.into_range().rev())?)));
    bench.case("is_heap_until", |_| is_heap_until(on, sa));
    bench.case("is_heap_until, by", |_| is_heap_until_by(on, sa, coarse));
}

pub fn selections(on: &impl OnHost, bench: &mut Bench) {
    let Inputs { a, b, sa, flags, .. } = bench.inputs;
    let flags = flags.into_range().map(odd);
    bench.case("copy_if", |w| copy_if(on, a, &mut w.o, odd));
    bench.case("copy_if, stencil", |w| copy_where(on, a, flags, &mut w.o));
    bench.keep("remove", |w| remove(on, &mut w.d, 3));
    bench.keep("remove_if", |w| remove_if(on, &mut w.d, odd));
    bench.keep("remove_if, stencil", |w| remove_where(on, &mut w.d, flags));
    bench.case("remove_copy", |w| remove_copy(on, a, &mut w.o, 3));
    bench.case("remove_copy_if", |w| remove_copy_if(on, a, &mut w.o, odd));
    bench.case("remove_copy_if, stencil", |w| remove_copy_where(on, a, flags, &mut w.o));
    bench.keep("unique", |w| unique(on, &mut w.d));
    bench.keep("unique, by", |w| unique_by(on, &mut w.d, alike));
    bench.case("unique_copy", |w| unique_copy(on, sa, &mut w.o));
    bench.case("unique_copy, by", |w| unique_copy_by(on, a, &mut w.o, alike));
    bench.keep("unique_by_key", |w| unique_by_key(on, &mut w.d, &mut w.e));
    bench.keep("unique_by_key, by", |w| unique_by_key_by(on, &mut w.d, &mut w.e, alike));
    bench.case("unique_by_key_copy", |w| unique_by_key_copy(on, sa, b, &mut w.o, &mut w.p));
    bench.case("unique_by_key_copy, by", |w| unique_by_key_copy_by(on, a, b, &mut w.o, &mut w.p, alike));
    bench.case("unique_count", |_| unique_count(on, a));
    bench.case("unique_count, by", |_| unique_count_by(on, a, alike));

    bench.case("partition", |w| partition(on, &mut w.d, odd).map(|mid| w.sort_parts(mid)));
    bench.case("partition, stencil", |w| partition_where(on, &mut w.d, flags).map(|mid| w.sort_parts(mid)));
    bench.case("stable_partition", |w| partition(on, &mut w.d, odd));
    bench.case("stable_partition, stencil", |w| partition_where(on, &mut w.d, flags));
    bench.case("partition_copy", |w| Ok(partition_copy(on, a, &mut w.o, &mut w.p, odd)?.0));
    bench.case("partition_copy, stencil", |w| Ok(partition_copy_where(on, a, flags, &mut w.o, &mut w.p)?.0));
    bench.case("stable_partition_copy", |w| Ok(partition_copy(on, a, &mut w.o, &mut w.p, odd)?.1));
    bench.case("stable_partition_copy, stencil", |w| Ok(partition_copy_where(on, a, flags, &mut w.o, &mut w.p)?.1));
    bench.case("partition_point", |_| partition_point(on, sa, small));
    bench.case("is_partitioned", |_| Ok((is_partitioned(on, a, small)?, is_partitioned(on, sa, small)?)));
}

fn position(extreme: Option<(usize, Item)>) -> Option<usize> {
    extreme.map(|(i, _)| i)
}

fn positions(extremes: Option<((usize, Item), (usize, Item))>) -> (Option<usize>, Option<usize>) {
    extremes.map(|(min, max)| (min.0, max.0)).unzip()
}
