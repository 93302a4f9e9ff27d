// Views at odd offsets, and inputs that are far from uniform. Thrust calls the same kernels of CUB.
#include "common.cuh"
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>
#include <string>

struct Axpy { HD u32 operator()(u32 x, u32 y) const { return 3 * x + y; } };
struct Below { u32 limit; HD bool operator()(u32 x) const { return x < limit; } };
struct Less { HD bool operator()(u32 a, u32 b) const { return a < b; } };
struct Scale { u64 n; HD u32 operator()(u32 key) const { return key * n >> 32; } };
struct At { const u32* table; HD u32 operator()(u32 i) const { return table[i]; } };
struct Same { HD u32 operator()(u64) const { return 0x12345678; } };
// One of 2^20 keys. Each doubling of the rank is equally likely, so a key's frequency falls as one over its rank.
struct Zipf {
  HD u32 operator()(u64 h) const {
    const u64 octave = 1UL << (h % 20);
    return splitmix64(octave + ((h >> 32) & (octave - 1)));
  }
};

void radix_sort(Case c, u32* keys, u32* other) {
  c.cub([&](void* tmp, size_t& size) {
    cub::DoubleBuffer<u32> both(keys, other);
    return cub::DeviceRadixSort::SortKeys(tmp, size, both, c.n);
  });
}

void sort(Buf<u32>& keys) {
  Buf<u32> unsorted(keys.n);
  unsorted.copy_from(keys);
  size_t size = 0;
  CHECK(cub::DeviceRadixSort::SortKeys(nullptr, size, unsorted.p, keys.p, int(keys.n)));
  Buf<char> tmp(size);
  CHECK(cub::DeviceRadixSort::SortKeys(tmp.p, size, unsorted.p, keys.p, int(keys.n)));
  CHECK(cudaStreamSynchronize(0));
}

void offsets(int n) {
  Buf<u32> a(n + 3, 1, Bits{}), b(n + 3, 2, Bits{}), c(n + 3), d(n + 3), scalar(1);
  Ascending<u32> runs(n + 3, 5, OneIn{16});
  Buf<int> count(1);
  u32 *x = a.p + 1, *y = b.p + 3, *out = c.p + 3;
  Case{"axpy_odd_offset", n, 12L * n}
      .time("cub", [&] { CHECK(cub::DeviceTransform::Transform(cuda::std::make_tuple(x, y), out, n, Axpy{})); });
  Case{"reduce_odd_offset", n, 4L * n}.cub(CUB(DeviceReduce::Sum, x, scalar.p, n), scalar.p);
  Case{"inclusive_scan_odd_offset", n, 8L * n}.cub(CUB(DeviceScan::InclusiveSum, x, out, n));
  Case{"copy_if_odd_offset", n, 4L * n, 4}.cub(CUB(DeviceSelect::If, x, out, count.p, n, Below{1U << 31}), count.p);
  Case{"reduce_by_key_odd_offset", n, 8L * n, 8}
      .cub(CUB(DeviceReduce::ReduceByKey, runs.p + 1, out, y, d.p + 1, count.p, cuda::std::plus<u32>{}, n), count.p);
  radix_sort(Case{"sort_odd_offset", n, 8L * n, 0, [&] { a.fill(1, Bits{}); }}, x, c.p);
}

void rates(int n) {
  Buf<u32> x(n, 1, Bits{}), out(n);
  Buf<int> count(1);
  for (u32 percent : {1, 99}) {
    Case{("copy_if_" + std::to_string(percent) + "pct").c_str(), n, 4L * n, 4}
        .cub(CUB(DeviceSelect::If, x.p, out.p, count.p, n, Below{~0U / 100 * percent}), count.p);
  }
}

template <class Gen> void keys(std::string kind, int n, Gen gen) {
  Buf<u32> input(n, 1, gen), x(n), y(n), values(n, 2, Bits{});
  Buf<int> count(1), bins(256);
  auto name = [&](const char* algorithm) { return algorithm + ("_" + kind); };
  auto restore = [&] { x.copy_from(input); };
  if (kind == "sorted") sort(input);
  radix_sort(Case{name("sort").c_str(), n, 8L * n, 0, restore}, x.p, y.p);
  Case{name("stable_sort_cmp").c_str(), n, 8L * n, 0, restore}.cub(CUB(DeviceMergeSort::StableSortKeys, x.p, n, Less{}));
  CHECK(cub::DeviceTransform::Transform(input.p, x.p, n, Scale{u64(n)}));
  Case{name("gather").c_str(), n, 8L * n}
      .time("cub", [&] { CHECK(cub::DeviceTransform::Transform(x.p, y.p, n, At{values.p})); });
  Case{name("histogram").c_str(), n, 4L * n}.cub(CUB(DeviceHistogram::HistogramEven, input.p, bins.p, 257, 0U, ~0U - 255, n));
  sort(input);
  Case{name("reduce_by_key").c_str(), n, 8L * n, 8}
      .cub(CUB(DeviceReduce::ReduceByKey, input.p, x.p, values.p, y.p, count.p, cuda::std::plus<u32>{}, n), count.p);
}

// Segments of 1 to 15 items, but the first to start past a quarter of the items has half of them.
void segments(int n) {
  std::vector<int> starts{0};
  for (u64 i = 0; starts.back() < n; i++) {
    const bool huge = starts.back() >= n / 4 && starts.back() < n / 2;
    starts.push_back(std::min<int>(n, starts.back() + (huge ? n / 2 : Range{1, 16}(splitmix64(i + (2UL << 32))))));
  }
  const int count = starts.size() - 1;
  Buf<int> at(starts.size());
  CHECK(cudaMemcpy(at.p, starts.data(), starts.size() * sizeof(int), cudaMemcpyHostToDevice));
  Buf<u32> x(n, 1, Bits{}), out(n);
  Case{"segmented_sort_one_huge", n, 8L * n + 4L * count}
      .cub(CUB(DeviceSegmentedSort::SortKeys, x.p, out.p, n, count, at.p, at.p + 1));
  Case{"segmented_reduce_one_huge", n, 4L * n + 8L * count}
      .cub(CUB(DeviceSegmentedReduce::Sum, x.p, out.p, count, at.p, at.p + 1));
}

int main() {
  offsets(1 << 28);
  rates(1 << 28);
  keys("sorted", 1 << 26, Bits{});
  keys("equal", 1 << 26, Same{});
  keys("zipf", 1 << 26, Zipf{});
  segments(1 << 24);
  return exit_code;
}
