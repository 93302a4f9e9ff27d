// Thrust on the CPU, built once for each back end. Inputs and rows are those of common.cuh, and the timing
// is that of src/bin/cpu/bench.rs.
// OMP_NUM_THREADS gives the number of threads, for TBB too. An argument runs only the cases whose name contains it.
#include <thrust/execution_policy.h>
#include <thrust/merge.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/set_operations.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <vector>

#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_TBB
#include <tbb/global_control.h>
constexpr const char* IMPL = "thrust_tbb";
#else
constexpr const char* IMPL = "thrust_omp";
#endif

using u64 = uint64_t;
constexpr long N = 1 << 24, HALF = N / 2;

u64 splitmix64(u64 x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

template <class T, class Gen> std::vector<T> generate(long n, u64 seed, Gen gen) {
  std::vector<T> items(n);
  for (long i = 0; i < n; i++) items[i] = T(gen(splitmix64(i + (seed << 32))));
  return items;
}

template <class T, class Gen> std::vector<T> ascending(long n, u64 seed, Gen gap) {
  auto items = generate<T>(n, seed, gap);
  std::partial_sum(items.begin(), items.end(), items.begin());
  return items;
}

auto between(long lo, long hi) { return [=](u64 h) { return lo + long(h % (hi - lo)); }; }

const char* wanted = "";

// call() returns how many results it wrote.
template <class F> void time(const char* name, long bytes, long bytes_per_result, F call) {
  if (!strstr(name, wanted)) return;
  using Clock = std::chrono::steady_clock;
  const size_t least_rounds = 5;
  const std::chrono::milliseconds least_time(400);
  std::vector<double> us;
  long results = call();
  for (auto began = Clock::now(); us.size() < least_rounds || Clock::now() - began < least_time;) {
    auto start = Clock::now();
    results = call();
    us.push_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count());
  }
  std::sort(us.begin(), us.end());
  double median = us[us.size() / 2];
  long total = bytes + bytes_per_result * results;
  printf("%s\t%s\t%ld\t%.2f\t%ld\t%.1f\n", name, IMPL, N, median, total, total / median / 1e3);
}

int main(int count, char** arguments) {
  if (count > 1) wanted = arguments[1];
#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_TBB
  const char* threads = getenv("OMP_NUM_THREADS");
  if (!threads) return fputs("set OMP_NUM_THREADS\n", stderr), 2;
  tbb::global_control limit(tbb::global_control::max_allowed_parallelism, atoi(threads));
#endif
  const auto on = thrust::device;
  std::vector<int> ints(N);
  int* out = ints.data();

  auto terms = generate<int>(N, 1, between(-1000, 1001));
  time("par_inclusive_scan_i32", 4 * N, 4,
       [&] { return thrust::inclusive_scan(on, terms.data(), terms.data() + N, out) - out; });

  auto left = ascending<uint32_t>(HALF, 1, between(0, 32)), right = ascending<uint32_t>(HALF, 2, between(0, 32));
  std::vector<uint32_t> merged(N);
  uint32_t *l = left.data(), *r = right.data(), *m = merged.data();
  time("par_merge_u32", 4 * N, 4, [&] { return thrust::merge(on, l, l + HALF, r, r + HALF, m) - m; });

  auto as = ascending<int>(HALF, 1, between(1, 4)), bs = ascending<int>(HALF, 2, between(1, 4));
  int *a = as.data(), *b = bs.data();
  time("par_set_difference_i32", 4 * N, 4,
       [&] { return thrust::set_difference(on, a, a + HALF, b, b + HALF, out) - out; });
  time("par_set_intersection_i32", 4 * N, 4,
       [&] { return thrust::set_intersection(on, a, a + HALF, b, b + HALF, out) - out; });
  time("par_set_union_i32", 4 * N, 4, [&] { return thrust::set_union(on, a, a + HALF, b, b + HALF, out) - out; });

  auto keys = ascending<int>(N, 5, [](u64 h) { return h % 16 == 0; });
  auto values = generate<float>(N, 6, [](u64 h) { return ((h >> 40) + 1) * 0x1p-24f; });
  std::vector<float> sums(N);
  time("par_reduce_by_key_i32_f32", 8 * N, 8, [&] {
    return thrust::reduce_by_key(on, keys.data(), keys.data() + N, values.data(), out, sums.data()).first - out;
  });
}
