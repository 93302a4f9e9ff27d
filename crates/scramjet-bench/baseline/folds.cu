// Folds of segments, runs and bins, and sums that every GPU repeats.
#include "common.cuh"
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_scan.cuh>
#include <cuda/execution>

// This form takes its scratch from the device's pool, which is told to keep it.
template <class T> void reproducible(const char* name, int n) {
  cudaMemPool_t pool;
  u64 all = ~0ull;
  CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &all));
  Buf<T> items(n, 2, Unit{});
  T* sum;
  CHECK(cudaMallocHost(&sum, sizeof(T)));
  auto everywhere = cuda::execution::require(cuda::execution::determinism::gpu_to_gpu);
  Case{name, n, i64(sizeof(T)) * n}.time("cub", [&] { CHECK(cub::DeviceReduce::Sum(items.p, sum, n, everywhere)); });
}

void run(int n) {
  Buf<float> items(n, 2, Unit{}), out(n);
  Case{"inclusive_scan_f32", n, 8L * n}.cub(CUB(DeviceScan::InclusiveSum, items.p, out.p, n));
  for (int len : {8, 128, 4096}) {
    Multiples offsets(n / len + 1, len);
    const int* starts = offsets.p;
    Case{Name("segmented_reduce_", len), n, 4L * n}
        .cub(CUB(DeviceSegmentedReduce::Sum, items.p, out.p, n / len, starts, starts + 1));
    Case{Name("reduce_chunks_", len), n, 4L * n}.cub(CUB(DeviceSegmentedReduce::Sum, items.p, out.p, n / len, len));
    Case{Name("segmented_scan_", len), n, 8L * n}
        .cub(CUB(DeviceSegmentedScan::InclusiveSegmentedSum, items.p, out.p, starts, starts + 1, n / len));
  }
  Ascending<u32> runs(n, 4, OneIn{16});
  Buf<u32> keys(n), counts(std::max(n, 1 << 20));
  Buf<int> count(1);
  Case{"run_length_encode", n, 4L * n}.cub(CUB(DeviceRunLengthEncode::Encode, runs.p, keys.p, counts.p, count.p, n), count.p);
  for (int bins : {4096, 1 << 20}) {
    keys.fill(3, Range{0, bins});
    Case{Name("bincount_", bins), n, 4L * n}
        .cub(CUB(DeviceHistogram::HistogramEven, keys.p, counts.p, bins + 1, 0u, u32(bins), n));
  }
  reproducible<float>("reproducible_sum_f32", n);
  reproducible<double>("reproducible_sum_f64", n);
}

int main() {
  for (int n : BREADTH_SIZES) run(n);
  return exit_code;
}
