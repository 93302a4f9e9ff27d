// Thrust's iterators, and our ranges.
#pragma once

#include <algorithm>
#include <cuda/iterator>
#include <thrust/copy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/offset_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/shuffle_iterator.h>
#include <thrust/iterator/strided_iterator.h>
#include <thrust/iterator/tabulate_output_iterator.h>
#include <thrust/iterator/transform_input_output_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include "bench.hpp"

inline void ranges() {
  DO("constant_iterator", thrust::copy_n(cuda::constant_iterator<Item>(5), n, O))
  DO("counting_iterator", thrust::copy_n(thrust::counting_iterator<Item>(-5), n, O))
  DO("discard_iterator", thrust::reduce_by_key(ALL(sa), B, thrust::make_discard_iterator(), P))
  DO("offset_iterator", thrust::copy_n(thrust::offset_iterator(A, n / 3), n - n / 3, O))
  DO("permutation_iterator",
     thrust::inclusive_scan(thrust::make_permutation_iterator(A, picks.begin()),
                            thrust::make_permutation_iterator(A, picks.end()), O))
  DO("permutation_iterator, written",
     thrust::inclusive_scan(ALL(a), thrust::make_permutation_iterator(O, order.begin())))
  DO("reverse_iterator",
     thrust::stable_sort(thrust::make_reverse_iterator(d.end()), thrust::make_reverse_iterator(D), coarse))
  DO("shuffle_iterator",
     if (n) thrust::copy_n(thrust::make_shuffle_iterator(n, thrust::default_random_engine(7)), n, D); std::sort(ALL(d)))
  DO("strided_iterator",
     thrust::copy_n(thrust::make_strided_iterator(a.data(), 3), (n + 2) / 3,
                    thrust::make_strided_iterator(o.data(), 2)))
  DO("tabulate_output_iterator",
     thrust::copy(ALL(b), thrust::make_tabulate_output_iterator([](Item i, Item x) { d[i / 2] += x; })))
  DO("transform_input_output_iterator",
     auto it = thrust::make_transform_input_output_iterator(D, mix, [](Item x) { return -x; });
     thrust::inclusive_scan(it, it + n, it, plus))
  DO("transform_iterator", thrust::copy_n(thrust::make_transform_iterator(A, mix), n, O))
  DO("transform_output_iterator", thrust::copy_if(ALL(a), thrust::make_transform_output_iterator(O, mix), odd))
  DO("zip_iterator", thrust::sort(thrust::make_zip_iterator(D, E), thrust::make_zip_iterator(d.end(), e.end())))
}
