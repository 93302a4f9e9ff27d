// Sums by key, as a sort and a reduction by key, and the folds of short rows.
#include "common.cuh"
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

// One of `groups` random words.
__global__ void draw(u32* keys, int n) {
  if (int i = blockIdx.x * 256 + threadIdx.x; i < n) keys[i] = u32(splitmix64(keys[i] + (2ull << 32)));
}

// The input stays as it is, so the sort cannot be the DoubleBuffer form. Both calls share their scratch.
void sums(const char* name, int n, int groups) {
  Buf<u32> keys(n, 1, Range{0, groups}), values(n, 3, Range{0, 32}), sorted_keys(n), sorted_values(n), distinct(n), totals(n);
  Buf<int> count(1);
  draw<<<(n + 255) / 256, 256>>>(keys.p, n);
  Case{name, n, 8L * n, 8}.cub([&](void* tmp, size_t& size) {
    size_t for_sort = size;
    CHECK(cub::DeviceRadixSort::SortPairs(tmp, for_sort, keys.p, sorted_keys.p, values.p, sorted_values.p, n));
    auto status = cub::DeviceReduce::ReduceByKey(tmp, size, sorted_keys.p, distinct.p, sorted_values.p, totals.p, count.p,
                                                 cuda::std::plus<>{}, n);
    size = std::max(size, for_sort);
    return status;
  }, count.p);
}

void rows(int n) {
  Buf<u32> items(n, 3, Range{0, 32}), sums(n / 8);
  Case{"reduce_rows_of_8", n, 4L * (n + n / 8)}.cub(CUB(DeviceSegmentedReduce::Sum, items.p, sums.p, n / 8, 8));
}

int main() {
  const int n = 1 << 26;
  sums("grouped_sum_1", n, 1);
  sums("grouped_sum_32", n, 32);
  sums("grouped_sum_1000", n, 1000);
  for (int bits : {12, 16, 20, 23, 26}) sums(("grouped_sum_2^" + std::to_string(bits)).c_str(), n, 1 << bits);
  rows(n);
  return exit_code;
}
