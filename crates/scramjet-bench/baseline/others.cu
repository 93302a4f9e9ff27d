// The families of algorithms that no other group has.
#include "common.cuh"
#include <cub/device/device_copy.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cuda/iterator>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/fill.h>
#include <thrust/find.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/logical.h>
#include <thrust/mismatch.h>
#include <thrust/partition.h>
#include <thrust/replace.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/swap.h>
#include <thrust/tabulate.h>
#include <thrust/unique.h>

constexpr int PIECE = 64;
struct Odd { HD bool operator()(u32 x) const { return x & 1; } };
struct Below { u32 limit; HD bool operator()(u32 x) const { return x < limit; } };
struct At { u32* first; HD u32* operator()(int start) const { return first + start; } };
struct Repeated { HD auto operator()(u32 x) const { return cuda::make_constant_iterator(x); } };
struct Square { HD u32 operator()(u32 i) const { return i * i; } };
struct NotAboveChild { u32* items; HD bool operator()(int i) const { return items[(i - 1) / 2] <= items[i]; } };
struct Mirrored { u32* items; HD u32 operator()(int i) const { return items[i ^ (PIECE - 1)]; } };

struct ReverseRow {
  u32* items;
  int* offsets;
  HD void operator()(int row) const {
    for (int i = offsets[row], j = offsets[row + 1] - 1; i < j; i++, j--) cuda::std::swap(items[i], items[j]);
  }
};

struct RankInRow {
  u32 *items, *needles;
  int *offsets, rows;
  HD size_t operator()(int i) const {
    int* end = thrust::upper_bound(thrust::seq, offsets, offsets + rows, i);
    return thrust::lower_bound(thrust::seq, items + end[-1], items + end[0], needles[i]) - (items + end[-1]);
  }
};

// What neither library has, as its users would write it.
void composed(int n) {
  Ascending<u32> rising(n, 4, Range{0, 4});
  Buf<u32> x(n, 1, Bits{}), y(n), needles(n, 3, Range{0, n});
  Buf<size_t> starts(n), ends(n);
  Multiples offsets(n / PIECE + 1, PIECE);
  auto index = cuda::make_counting_iterator(0);
  Case{"shift_left", n, 8L * n}.thrust(THRUST(thrust::copy(policy, x.p + n / 3, x.end(), y.p);
                                              thrust::copy(policy, y.p, y.p + (n - n / 3), x.p)));
  Case{"for_each_segment", n, 8L * n}.thrust(THRUST(thrust::for_each_n(policy, index, n / PIECE, ReverseRow{x.p, offsets.p})));
  Case{"is_heap", n, 4L * n}.thrust(THRUST(return thrust::all_of(policy, index + 1, index + n, NotAboveChild{rising.p})));
  Case{"adjacent_find", n, 4L * n}.thrust(THRUST(
      return thrust::mismatch(policy, rising.p, rising.end() - 1, rising.p + 1, cuda::std::less_equal<u32>{}).first - rising.p));
  Case{"equal_range_each", n, 24L * n}
      .thrust(THRUST(thrust::lower_bound(policy, rising.p, rising.end(), needles.p, needles.end(), starts.p);
                     thrust::upper_bound(policy, rising.p, rising.end(), needles.p, needles.end(), ends.p)));
  thrust::tabulate(thrust::device, needles.p, needles.end(), Mirrored{rising.p});
  Case{"segmented_lower_bound", n, 16L * n}
      .thrust(THRUST(thrust::tabulate(policy, starts.p, starts.end(), RankInRow{rising.p, needles.p, offsets.p, n / PIECE})));

  const int m = n / 2;
  Buf<u32> fresh(m), old(m), keys(m);
  Buf<bool> found(m);
  auto restore = [&] { fresh.fill(1, Range{0, m}), old.fill(2, Range{0, m}), thrust::sequence(thrust::device, keys.p, keys.end()); };
  Case{"anti_join", n, 6L * n, 8, restore}.thrust([&](const auto& policy) {
    thrust::sort_by_key(policy, fresh.p, fresh.end(), keys.p);
    thrust::sort(policy, old.p, old.end());
    thrust::binary_search(policy, old.p, old.end(), fresh.p, fresh.end(), found.p);
    auto in = zip(keys.p, fresh.p), out = zip(x.p, y.p);
    return thrust::copy_if(policy, in, in + m, found.p, out, cuda::std::logical_not<bool>{}) - out;
  });
}

void run(int n) {
  Buf<u32> items(n, 1, Bits{}), x(n, 1, Bits{}), y(2 * size_t(n)), z(n);
  Buf<int> count(1);
  Case{"fill", n, 4L * n}.thrust(THRUST(thrust::fill(policy, x.p, x.end(), 7u)));
  Case{"sequence", n, 4L * n}.thrust(THRUST(thrust::sequence(policy, x.p, x.end(), 7u, 3u)));
  Case{"copy", n, 8L * n}.thrust(THRUST(thrust::copy(policy, items.p, items.end(), x.p)));
  Case{"swap_ranges", n, 16L * n}.thrust(THRUST(thrust::swap_ranges(policy, x.p, x.end(), y.p)));
  Case{"replace_if", n, 8L * n, 0, [&] { x.copy_from(items); }}.thrust(THRUST(thrust::replace_if(policy, x.p, x.end(), Odd{}, 0u)));
  // Thrust has no rotate: its users copy out and back.
  Case{"rotate", n, 8L * n}.thrust(THRUST(thrust::copy(policy, x.p, x.end(), y.p);
                                          thrust::copy(policy, y.p + n / 3, y.p + n, x.p);
                                          thrust::copy(policy, y.p, y.p + n / 3, x.p + (n - n / 3))));
  Case{"exclusive_scan", n, 8L * n}.cub(CUB(DeviceScan::ExclusiveSum, items.p, x.p, n));

  Ascending<u32> runs(n, 4, OneIn{16}), left(n, 4, Range{0, 4}), right(n, 5, Range{0, 4});
  Case{"find", n, 4L * n}.thrust(THRUST(return thrust::find(policy, left.p, left.end(), ~0u) - left.p));
  Case{"is_partitioned", n, 4L * n}.thrust(THRUST(return thrust::is_partitioned(policy, left.p, left.end(), Below{u32(n)})));
  Case{"unique_count", n, 4L * n}.thrust(THRUST(return thrust::unique_count(policy, runs.p, runs.end())));
  Case{"non_trivial_runs", n, 4L * n}.cub(CUB(DeviceRunLengthEncode::NonTrivialRuns, runs.p, x.p, z.p, count.p, n), count.p);
  Case{"set_symmetric_difference", n, 8L * n, 4}
      .thrust(THRUST(return thrust::set_symmetric_difference(policy, left.p, left.end(), right.p, right.end(), y.p) - y.p));
  Buf<u32> needles(n, 3, Range{0, n});
  Buf<bool> found(n);
  Case{"binary_search_each", n, 9L * n}
      .thrust(THRUST(thrust::binary_search(policy, left.p, left.end(), needles.p, needles.end(), found.p)));

  Buf<u32> edges(257), small(n, 3, Range{0, 1 << 16});
  thrust::tabulate(thrust::device, edges.p, edges.end(), Square{});
  Case{"histogram_by_edges", n, 4L * n}.cub(CUB(DeviceHistogram::HistogramRange, small.p, x.p, 257, edges.p, n));

  Multiples starts(n / PIECE, PIECE);
  Buf<int> lengths(n / PIECE);
  thrust::fill(thrust::device, lengths.p, lengths.end(), PIECE);
  auto from = thrust::make_transform_iterator(starts.p, At{items.p}), to = thrust::make_transform_iterator(starts.p, At{x.p});
  Case{"batched_copy", n, 8L * n}.cub(CUB(DeviceCopy::Batched, from, to, lengths.p, n / PIECE));
  // CUB decodes with a scan of the lengths, and a batch of constants.
  Case{"run_length_decode", n, 4L * n}.cub([&](void* tmp, size_t& size) {
    size_t for_scan = size;
    CHECK(cub::DeviceScan::ExclusiveSum(tmp, for_scan, lengths.p, starts.p, n / PIECE));
    auto status = cub::DeviceCopy::Batched(tmp, size, thrust::make_transform_iterator(items.p, Repeated{}), to, lengths.p, n / PIECE);
    size = std::max(size, for_scan);
    return status;
  });
}

int main() {
  for (int n : BREADTH_SIZES) run(n), composed(n);
  return exit_code;
}
