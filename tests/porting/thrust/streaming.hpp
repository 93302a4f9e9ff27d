// The algorithms that need no order.
#pragma once

#include <algorithm>
#include <cuda/std/algorithm>
#include <thrust/adjacent_difference.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/equal.h>
#include <thrust/extrema.h>
#include <thrust/fill.h>
#include <thrust/find.h>
#include <thrust/for_each.h>
#include <thrust/functional.h>
#include <thrust/gather.h>
#include <thrust/generate.h>
#include <thrust/inner_product.h>
#include <thrust/logical.h>
#include <thrust/mismatch.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/shuffle.h>
#include <thrust/swap.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>
#include <thrust/uninitialized_copy.h>
#include <thrust/uninitialized_fill.h>
#include <thrust/unique.h>

#include "bench.hpp"

// Hides the order within each part of `d`, which Thrust does not specify.
inline Item sort_parts(Item mid) {
  std::sort(D, D + mid), std::sort(D + mid, d.end());
  return mid;
}

inline void items() {
  DO("transform", thrust::transform(ALL(a), O, mix))
  DO("transform, binary", thrust::transform(ALL(a), B, O, blend))
  DO("transform, in place", thrust::transform(ALL(d), D, mix))
  DO("transform, binary in place", thrust::transform(ALL(b), D, D, blend))
  DO("transform_n", thrust::transform_n(A, n / 2, O, mix))
  DO("transform_if", thrust::transform_if(ALL(a), O, mix, odd))
  DO("transform_if, stencil", thrust::transform_if(ALL(a), F, O, mix, odd))
  DO("transform_if, binary", thrust::transform_if(ALL(a), B, F, O, blend, odd))
  DO("transform_if_n", thrust::transform_if_n(A, n / 2, O, mix, odd))
  DO("adjacent_difference", thrust::adjacent_difference(ALL(a), O))
  DO("adjacent_difference, in place", thrust::adjacent_difference(ALL(d), D, blend))
  DO("replace", thrust::replace(ALL(d), Item{3}, Item{99}))
  DO("replace_if", thrust::replace_if(ALL(d), odd, 99))
  DO("replace_if, stencil", thrust::replace_if(ALL(d), F, odd, 99))
  DO("replace_copy", thrust::replace_copy(ALL(a), O, Item{3}, Item{99}))
  DO("replace_copy_if", thrust::replace_copy_if(ALL(a), O, odd, 99))
  DO("replace_copy_if, stencil", thrust::replace_copy_if(ALL(a), F, O, odd, 99))

  DO("fill", thrust::fill(ALL(d), 9))
  DO("fill_n", thrust::fill_n(D, n / 2, 9))
  DO("generate", thrust::generate(ALL(d), [] { return 5; }))
  DO("generate_n", thrust::generate_n(D, n / 2, [] { return 5; }))
  DO("sequence", thrust::sequence(ALL(d)))
  DO("sequence, step", thrust::sequence(ALL(d), Item{7}, Item{-3}))
  DO("tabulate", thrust::tabulate(ALL(d), mix))
  DO("uninitialized_fill", thrust::uninitialized_fill(ALL(d), 9))
  DO("uninitialized_fill_n", thrust::uninitialized_fill_n(D, n / 2, 9), d.resize(n / 2))
  DO("for_each", thrust::for_each(ALL(picks), [](Item i) { d[i]++; }))
  DO("for_each_n", thrust::for_each_n(picks.begin(), n / 2, [](Item i) { d[i]++; }))
  DO("copy", thrust::copy(ALL(a), O))
  DO("copy_n", thrust::copy_n(A, n / 2, O))
  DO("uninitialized_copy", thrust::uninitialized_copy(ALL(b), D))
  DO("uninitialized_copy_n", thrust::uninitialized_copy_n(B, n / 2, D), d.resize(n / 2))
  DO("swap_ranges", thrust::swap_ranges(ALL(d), E))

  DO("gather", thrust::gather(ALL(picks), A, O))
  DO("gather_if", thrust::gather_if(ALL(picks), F, A, O, odd))
  DO("scatter", thrust::scatter(ALL(a), order.begin(), O))
  DO("scatter_if", thrust::scatter_if(ALL(a), order.begin(), F, O, odd))
  DO("reverse", thrust::reverse(ALL(d)))
  DO("reverse_copy", thrust::reverse_copy(ALL(a), O))
  DO("rotate", cuda::std::rotate(d.data(), d.data() + n / 3, d.data() + n))
  DO("rotate_copy", cuda::std::rotate_copy(a.data(), a.data() + n / 3, a.data() + n, o.data()))
  DO("shift_left", cuda::std::shift_left(d.data(), d.data() + n, n / 3))
  DO("shift_right", cuda::std::shift_right(d.data(), d.data() + n, n / 3))

  // A shuffle's order is not specified, so only its items are compared.
  DO("shuffle", thrust::shuffle(ALL(d), thrust::default_random_engine(7)), std::sort(ALL(d)))
  DO("shuffle_copy", thrust::shuffle_copy(ALL(b), D, thrust::default_random_engine(7)), std::sort(ALL(d)))
}

inline void reductions() {
  GIVE("reduce", thrust::reduce(ALL(a)))
  GIVE("reduce, operator", thrust::reduce(ALL(a), Item{4}, thrust::maximum<Item>()))
  DO("reduce_into", thrust::reduce_into(ALL(a), O, Item{4}, plus))
  GIVE("transform_reduce", thrust::transform_reduce(ALL(a), mix, Item{4}, plus))
  GIVE("inner_product", thrust::inner_product(ALL(a), B, Item{4}))
  GIVE("reduce_by_key", thrust::reduce_by_key(ALL(sa), B, O, P).first - O)
  GIVE("reduce_by_key, by", thrust::reduce_by_key(ALL(a), B, O, P, alike, last_odd).first - O)
  GIVE("count", thrust::count(ALL(a), 3))
  GIVE("count_if", thrust::count_if(ALL(a), odd))
  GIVE("min_element", found(thrust::min_element(ALL(a)), a))
  GIVE("min_element, by", found(thrust::min_element(ALL(a), coarse), a))
  GIVE("min_element, on", found(thrust::min_element(ALL(a), coarse), a))
  GIVE("max_element", found(thrust::max_element(ALL(a)), a))
  GIVE("max_element, by", found(thrust::max_element(ALL(a), coarse), a))
  GIVE("max_element, on", found(thrust::max_element(ALL(a), coarse), a))
  GIVE("minmax_element",
     found(thrust::minmax_element(ALL(a)).first, a), found(thrust::minmax_element(ALL(a)).second, a))
  GIVE("minmax_element, by",
     found(thrust::minmax_element(ALL(a), coarse).first, a), found(thrust::minmax_element(ALL(a), coarse).second, a))
}

inline void scans() {
  DO("inclusive_scan", thrust::inclusive_scan(ALL(a), O))
  DO("inclusive_scan, in place", thrust::inclusive_scan(ALL(d), D, last_odd))
  DO("inclusive_scan, from", thrust::inclusive_scan(ALL(a), O, Item{4}, plus))
  DO("inclusive_scan, from in place", thrust::inclusive_scan(ALL(d), D, Item{4}, last_odd))
  DO("exclusive_scan", thrust::exclusive_scan(ALL(a), O))
  DO("exclusive_scan, in place", thrust::exclusive_scan(ALL(d), D, Item{4}, last_odd))
  DO("transform_inclusive_scan", thrust::transform_inclusive_scan(ALL(a), O, mix, plus))
  DO("transform_exclusive_scan", thrust::transform_exclusive_scan(ALL(a), O, mix, Item{4}, plus))
  DO("inclusive_scan_by_key", thrust::inclusive_scan_by_key(ALL(sa), B, O))
  DO("inclusive_scan_by_key, by", thrust::inclusive_scan_by_key(ALL(a), B, O, alike, last_odd))
  DO("inclusive_scan_by_key, in place", thrust::inclusive_scan_by_key(ALL(sa), E, E))
  DO("inclusive_scan_by_key, in place by", thrust::inclusive_scan_by_key(ALL(a), E, E, alike, plus))
  DO("exclusive_scan_by_key", thrust::exclusive_scan_by_key(ALL(sa), B, O, Item{4}))
  DO("exclusive_scan_by_key, by", thrust::exclusive_scan_by_key(ALL(a), B, O, Item{4}, alike, last_odd))
  DO("exclusive_scan_by_key, in place", thrust::exclusive_scan_by_key(ALL(sa), E, E))
  DO("exclusive_scan_by_key, in place by", thrust::exclusive_scan_by_key(ALL(a), E, E, Item{4}, alike, plus))
}

inline void finds() {
  GIVE("find", found(thrust::find(ALL(order), 1), order))
  GIVE("find_if", found(thrust::find_if(ALL(order), small), order))
  GIVE("find_if_not", found(thrust::find_if_not(ALL(sa), small), sa))
  GIVE("mismatch", found(thrust::mismatch(ALL(sb), sa.begin()).first, sb))
  GIVE("mismatch, by", found(thrust::mismatch(ALL(sb), sa.begin(), alike).first, sb))
  GIVE("equal", thrust::equal(ALL(a), D), thrust::equal(ALL(a), B))
  GIVE("equal, by", thrust::equal(ALL(a), D, alike), thrust::equal(ALL(a), B, alike))
  GIVE("all_of", thrust::all_of(ALL(a), small))
  GIVE("any_of", thrust::any_of(ALL(a), odd))
  GIVE("none_of", thrust::none_of(ALL(a), odd))
  GIVE("adjacent_find", found(cuda::std::adjacent_find(ALL(a)), a))
  GIVE("adjacent_find, by", found(cuda::std::adjacent_find(ALL(a), coarse), a))
  GIVE("is_heap", cuda::std::is_heap(ALL(a)), cuda::std::is_heap(sa.rbegin(), sa.rend()))
  GIVE("is_heap_until", cuda::std::is_heap_until(ALL(sa)) - sa.begin())
  GIVE("is_heap_until, by", cuda::std::is_heap_until(ALL(sa), coarse) - sa.begin())
}

inline void selections() {
  GIVE("copy_if", thrust::copy_if(ALL(a), O, odd) - O)
  GIVE("copy_if, stencil", thrust::copy_if(ALL(a), F, O, odd) - O)
  KEEP("remove", thrust::remove(ALL(d), 3) - D)
  KEEP("remove_if", thrust::remove_if(ALL(d), odd) - D)
  KEEP("remove_if, stencil", thrust::remove_if(ALL(d), F, odd) - D)
  GIVE("remove_copy", thrust::remove_copy(ALL(a), O, 3) - O)
  GIVE("remove_copy_if", thrust::remove_copy_if(ALL(a), O, odd) - O)
  GIVE("remove_copy_if, stencil", thrust::remove_copy_if(ALL(a), F, O, odd) - O)
  KEEP("unique", thrust::unique(ALL(d)) - D)
  KEEP("unique, by", thrust::unique(ALL(d), alike) - D)
  GIVE("unique_copy", thrust::unique_copy(ALL(sa), O) - O)
  GIVE("unique_copy, by", thrust::unique_copy(ALL(a), O, alike) - O)
  KEEP("unique_by_key", thrust::unique_by_key(ALL(d), E).first - D)
  KEEP("unique_by_key, by", thrust::unique_by_key(ALL(d), E, alike).first - D)
  GIVE("unique_by_key_copy", thrust::unique_by_key_copy(ALL(sa), B, O, P).first - O)
  GIVE("unique_by_key_copy, by", thrust::unique_by_key_copy(ALL(a), B, O, P, alike).first - O)
  GIVE("unique_count", thrust::unique_count(ALL(a)))
  GIVE("unique_count, by", thrust::unique_count(ALL(a), alike))

  GIVE("partition", sort_parts(thrust::partition(ALL(d), odd) - D))
  GIVE("partition, stencil", sort_parts(thrust::partition(ALL(d), F, odd) - D))
  GIVE("stable_partition", thrust::stable_partition(ALL(d), odd) - D)
  GIVE("stable_partition, stencil", thrust::stable_partition(ALL(d), F, odd) - D)
  GIVE("partition_copy", thrust::partition_copy(ALL(a), O, P, odd).first - O)
  GIVE("partition_copy, stencil", thrust::partition_copy(ALL(a), F, O, P, odd).first - O)
  GIVE("stable_partition_copy", thrust::stable_partition_copy(ALL(a), O, P, odd).second - P)
  GIVE("stable_partition_copy, stencil", thrust::stable_partition_copy(ALL(a), F, O, P, odd).second - P)
  GIVE("partition_point", thrust::partition_point(ALL(sa), small) - sa.begin())
  GIVE("is_partitioned", thrust::is_partitioned(ALL(a), small), thrust::is_partitioned(ALL(sa), small))
}
