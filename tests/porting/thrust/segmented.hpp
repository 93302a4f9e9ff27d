// What CUB adds. CUB needs a GPU, so Thrust stands in for it, with a call for each segment or bin.
#pragma once

#include <algorithm>
#include <cuda/iterator>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/fill.h>
#include <thrust/functional.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include "bench.hpp"

#define EACH for (std::size_t s = 0; s + 1 < offsets.size(); s++)
#define AT(v) v.begin() + offsets[s]
#define LEN offsets[s + 1] - offsets[s]
#define PART(v) AT(v), v.begin() + offsets[s + 1]

inline const cuda::constant_iterator<Item> ones(1);

// Writes the `k` pairs with the largest keys among `len` from `start` on, to the slots from `slot` on.
inline void top(Item start, Item len, Item k, Item slot) {
  Items keys(A + start, A + start + len), values(B + start, B + start + len);
  thrust::stable_sort_by_key(ALL(keys), values.begin(), [](Item x, Item y) { return x > y; });
  thrust::copy_n(keys.begin(), std::min(k, len), O + slot);
  thrust::copy_n(values.begin(), std::min(k, len), P + slot);
}

inline Item between(Item low, Item high) {
  return thrust::count_if(ALL(a), [=](Item x) { return low <= x && x < high; });
}

inline void segments() {
  DO("segmented_reduce", EACH o[s] = thrust::reduce(PART(a), Item{4}, plus))
  DO("segmented_inclusive_scan", EACH thrust::inclusive_scan(PART(a), AT(o), last_odd))
  DO("segmented_inclusive_scan_in_place", EACH thrust::inclusive_scan(PART(d), AT(d)))
  DO("segmented_inclusive_scan_from", EACH thrust::inclusive_scan(PART(a), AT(o), Item{4}, plus))
  DO("segmented_exclusive_scan", EACH thrust::exclusive_scan(PART(a), AT(o), Item{4}, last_odd))
  DO("segmented_exclusive_scan_in_place", EACH thrust::exclusive_scan(PART(d), AT(d), Item{4}))
  DO("segmented_sort", EACH thrust::sort(PART(d)))
  DO("segmented_sort_by_key_by", EACH thrust::stable_sort_by_key(PART(d), AT(e), coarse))
  DO("segmented_lower_bound_by", EACH thrust::lower_bound(PART(sa), PART(a), AT(o), coarse))
  DO("segmented_upper_bound_by", EACH thrust::upper_bound(PART(sa), PART(a), AT(o), coarse))
  DO("segmented_top_k",
     EACH thrust::sort(PART(d), thrust::greater<Item>()), thrust::copy_n(AT(d), std::min<Item>(2, LEN), O + 2 * s);
     d = a)
  DO("segmented_top_k_by_key", EACH top(offsets[s], LEN, 2, 2 * s))
  DO("top_k_by_key", top(0, n, 5, 0))
  DO("batched_copy", EACH thrust::copy(PART(a), O + 2 * offsets[s]))
}

inline void runs_and_bins() {
  GIVE("run_length_encode", thrust::reduce_by_key(ALL(sa), ones, O, P).first - O)
  GIVE("run_length_encode_by", thrust::reduce_by_key(ALL(a), ones, O, P, alike).first - O)
  DO("run_length_decode", EACH thrust::fill_n(O + (offsets[s] - offsets[0]), LEN, s))
  DO("histogram_even", for (Item bin : {0, 1, 2}) o[bin] = between(4 * bin, 4 * bin + 4))
  DO("histogram_by_edges", o[0] = between(-2, 1), o[1] = between(1, 9))
  DO("three_way_partition", thrust::stable_partition(thrust::stable_partition(ALL(d), odd), d.end(), small))
  DO("nth_element_by", thrust::sort(ALL(d)))
}
