// Sorts, whole and of segments, and the largest items.
#include "common.cuh"
#include <cub/device/device_batched_topk.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_topk.cuh>
#include <cuda/execution>
#include <cuda/iterator>
#include <thrust/sequence.h>
#include <thrust/sort.h>

namespace ex = cuda::execution;

// CUB's result is not sorted, so a sort of the k items follows.
void top(int n, int k) {
  Buf<float> items(n, 2, Unit{}), best(k), sorted(k);
  auto loose = cuda::std::execution::env{ex::require(ex::determinism::not_guaranteed, ex::output_ordering::unsorted)};
  Case{Name("top_k_", k), n, 4L * n}.cub([&](void* tmp, size_t& size) {
    size_t for_sort = size;
    CHECK(cub::DeviceTopK::MaxKeys(tmp, size, items.p, best.p, n, k, loose));
    auto status = cub::DeviceRadixSort::SortKeysDescending(tmp, for_sort, best.p, sorted.p, k);
    size = std::max(size, for_sort);
    return status;
  });
}

// The sizes are constants, and ties may fall either way: that is CUB's fastest form with a sorted result.
template <int ROWS, int LEN> void top_of_rows() {
  constexpr int K = 50, n = ROWS * LEN;
  Buf<float> items(n, 2, Unit{}), best(ROWS * K);
  auto rows = [](float* first, int len) { return cuda::make_strided_iterator(cuda::make_counting_iterator(first), len); };
  auto sorted = cuda::std::execution::env{
      ex::require(ex::determinism::not_guaranteed, ex::tie_break::unspecified, ex::output_ordering::sorted)};
  Case{Name("top_50_of_rows_", LEN), n, 4L * n}.cub(CUB(DeviceBatchedTopK::MaxKeys, rows(items.p, LEN), rows(best.p, K),
                                                        cuda::args::constant<LEN>{}, cuda::args::constant<K>{}, ROWS, sorted));
}

void sorts(int n) {
  Buf<u32> keys(n, 1, Bits{}), sorted(n);
  Buf<float> units(n, 2, Unit{}), out(n);
  Buf<u64> positions(n), order(n);
  Case{"sort_words", n, 8L * n}.cub(CUB(DeviceRadixSort::SortKeys, keys.p, sorted.p, n));
  // Thrust has no nth_element: its users sort.
  Case{"nth_element", n, 8L * n}.cub(CUB(DeviceRadixSort::SortKeys, keys.p, sorted.p, n));
  Case{"sort_by_greater_f32", n, 8L * n, 0, [&] { out.copy_from(units); }}
      .thrust(THRUST(thrust::sort(policy, out.p, out.end(), cuda::std::greater<float>{})));
  Case{"argsort_f32", n, 12L * n}.cub([&](void* tmp, size_t& size) {
    if (tmp) thrust::sequence(thrust::cuda::par_nosync, positions.p, positions.end());
    return cub::DeviceRadixSort::SortPairs(tmp, size, units.p, out.p, positions.p, order.p, n);
  });
  for (int len : {8, 128, 4096, 1 << 17}) {
    Multiples offsets(n / len + 1, len);
    Case{Name("segmented_sort_pairs_", len), n, 16L * n}.cub(
        CUB(DeviceSegmentedSort::StableSortPairs, keys.p, sorted.p, units.p, out.p, n, n / len, offsets.p, offsets.p + 1));
  }
}

int main() {
  for (int n : BREADTH_SIZES) {
    for (int k : {100, 1 << 14}) top(n, k);
    sorts(n);
  }
  top_of_rows<64, 1 << 17>();
  top_of_rows<4096, 4096>();
  return exit_code;
}
