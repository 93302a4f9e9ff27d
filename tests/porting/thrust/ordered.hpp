// Sorts, and the algorithms on sorted ranges.
#pragma once

#include <thrust/binary_search.h>
#include <thrust/functional.h>
#include <thrust/merge.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>

#include "bench.hpp"

inline void sorts() {
  // Thrust's plain sorts may reorder ties, so they get none that would show.
  DO("sort", thrust::sort(ALL(d)))
  DO("sort, by", thrust::sort(ALL(d), thrust::greater<Item>()))
  DO("sort_by_key", p = order, thrust::sort_by_key(ALL(p), D))
  DO("stable_sort", thrust::stable_sort(ALL(e)))
  DO("stable_sort, by", thrust::stable_sort(ALL(d), coarse))
  DO("stable_sort, on", thrust::stable_sort(ALL(d), coarse))
  DO("stable_sort_by_key", thrust::stable_sort_by_key(ALL(d), E))
  DO("stable_sort_by_key, by", thrust::stable_sort_by_key(ALL(d), E, coarse))
  DO("stable_sort_by_key, indices", thrust::sequence(ALL(e)), thrust::stable_sort_by_key(ALL(d), E), d = a)
  GIVE("is_sorted", thrust::is_sorted(ALL(a)), thrust::is_sorted(ALL(sa)))
  GIVE("is_sorted, by", thrust::is_sorted(ALL(a), coarse), thrust::is_sorted(ALL(sa), coarse))
  GIVE("is_sorted_until", thrust::is_sorted_until(ALL(a)) - A)
  GIVE("is_sorted_until, by", thrust::is_sorted_until(ALL(a), coarse) - A)
}

inline void merges() {
  DO("merge", thrust::merge(ALL(sa), ALL(sb), O))
  DO("merge, by", thrust::merge(ALL(sa), ALL(sb), O, coarse))
  DO("merge, on", thrust::merge(ALL(sa), ALL(sb), O, coarse))
  DO("merge_by_key", thrust::merge_by_key(ALL(sa), ALL(sb), A, B, O, P))
  DO("merge_by_key, by", thrust::merge_by_key(ALL(sa), ALL(sb), A, B, O, P, coarse))

  GIVE("set_difference", thrust::set_difference(ALL(sa), ALL(sb), O) - O)
  GIVE("set_difference, by", thrust::set_difference(ALL(sa), ALL(sb), O, coarse) - O)
  GIVE("set_difference, on", thrust::set_difference(ALL(sb), ALL(sa), O, coarse) - O)
  GIVE("set_difference_by_key", thrust::set_difference_by_key(ALL(sa), ALL(sb), A, B, O, P).first - O)
  GIVE("set_difference_by_key, by", thrust::set_difference_by_key(ALL(sa), ALL(sb), A, B, O, P, coarse).first - O)

  GIVE("set_intersection", thrust::set_intersection(ALL(sa), ALL(sb), O) - O)
  GIVE("set_intersection, by", thrust::set_intersection(ALL(sa), ALL(sb), O, coarse) - O)
  GIVE("set_intersection, on", thrust::set_intersection(ALL(sb), ALL(sa), O, coarse) - O)
  GIVE("set_intersection_by_key", thrust::set_intersection_by_key(ALL(sa), ALL(sb), A, O, P).first - O)
  GIVE("set_intersection_by_key, by", thrust::set_intersection_by_key(ALL(sa), ALL(sb), A, O, P, coarse).first - O)

  GIVE("set_symmetric_difference", thrust::set_symmetric_difference(ALL(sa), ALL(sb), O) - O)
  GIVE("set_symmetric_difference, by", thrust::set_symmetric_difference(ALL(sa), ALL(sb), O, coarse) - O)
  GIVE("set_symmetric_difference, on", thrust::set_symmetric_difference(ALL(sb), ALL(sa), O, coarse) - O)
  GIVE("set_symmetric_difference_by_key",
     thrust::set_symmetric_difference_by_key(ALL(sa), ALL(sb), A, B, O, P).first - O)
  GIVE("set_symmetric_difference_by_key, by",
     thrust::set_symmetric_difference_by_key(ALL(sa), ALL(sb), A, B, O, P, coarse).first - O)

  GIVE("set_union", thrust::set_union(ALL(sa), ALL(sb), O) - O)
  GIVE("set_union, by", thrust::set_union(ALL(sa), ALL(sb), O, coarse) - O)
  GIVE("set_union, on", thrust::set_union(ALL(sb), ALL(sa), O, coarse) - O)
  GIVE("set_union_by_key", thrust::set_union_by_key(ALL(sa), ALL(sb), A, B, O, P).first - O)
  GIVE("set_union_by_key, by", thrust::set_union_by_key(ALL(sa), ALL(sb), A, B, O, P, coarse).first - O)
}

inline void searches() {
  GIVE("lower_bound", thrust::lower_bound(ALL(sa), Item{3}) - sa.begin())
  GIVE("lower_bound, by", thrust::lower_bound(ALL(sa), Item{2}, coarse) - sa.begin())
  DO("lower_bound, each", thrust::lower_bound(ALL(sb), ALL(a), O))
  DO("lower_bound, each by", thrust::lower_bound(ALL(sb), ALL(a), O, coarse))
  GIVE("upper_bound", thrust::upper_bound(ALL(sa), Item{3}) - sa.begin())
  GIVE("upper_bound, by", thrust::upper_bound(ALL(sa), Item{2}, coarse) - sa.begin())
  DO("upper_bound, each", thrust::upper_bound(ALL(sb), ALL(a), O))
  DO("upper_bound, each by", thrust::upper_bound(ALL(sb), ALL(a), O, coarse))
  GIVE("binary_search", thrust::binary_search(ALL(sa), Item{3}))
  GIVE("binary_search, by", thrust::binary_search(ALL(sa), Item{2}, coarse))
  DO("binary_search, each", thrust::binary_search(ALL(sb), ALL(a), O))
  DO("binary_search, each by", thrust::binary_search(ALL(sb), ALL(a), O, coarse))
  GIVE("equal_range",
     thrust::equal_range(ALL(sa), Item{3}).first - sa.begin(),
     thrust::equal_range(ALL(sa), Item{3}).second - sa.begin())
  GIVE("equal_range, by",
     thrust::equal_range(ALL(sa), Item{2}, coarse).first - sa.begin(),
     thrust::equal_range(ALL(sa), Item{2}, coarse).second - sa.begin())
  DO("equal_range, each", thrust::lower_bound(ALL(sb), ALL(a), O), thrust::upper_bound(ALL(sb), ALL(a), P))
  DO("equal_range, each by",
     thrust::lower_bound(ALL(sb), ALL(a), O, coarse), thrust::upper_bound(ALL(sb), ALL(a), P, coarse))
}
