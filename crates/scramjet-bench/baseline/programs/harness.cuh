// Inputs, memory and timing. All work goes to one stream, all memory is allocated before the clock starts, and results
// for the host are written straight to pinned memory.
#pragma once
#include <cub/cub.cuh>
#include <cuda/functional>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

using u8 = unsigned char;
using u32 = unsigned;
using u64 = unsigned long long;
using cuda::std::plus;

#define CHECK(call) \
  do { \
    if (cudaError_t e = (call)) fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(e)), exit(1); \
  } while (0)
// A device-wide call of CUB's, on the shared scratch and the stream.
#define CUB(function, ...) \
  do { \
    size_t bytes = SCRATCH_BYTES; \
    CHECK(cub::function(scratch, bytes, __VA_ARGS__, stream)); \
  } while (0)

constexpr size_t SCRATCH_BYTES = 2ull << 30;
inline cudaStream_t stream;
inline void *scratch, *pinned;
inline cudaDeviceProp device;
inline const char* program;
inline int log_size;

struct Program {
  const char* name;
  int log_size;
  void (*run)(int n);
};

// Runs each program at its own size, or at 2 to the power of the one argument.
inline int run_all(int argc, char** argv, std::initializer_list<Program> programs) {
  int chosen = argc > 1 ? atoi(argv[1]) : 0;
  if (argc > 2 || (argc > 1 && (chosen < 10 || chosen > 26)))
    return fprintf(stderr, "usage: %s [LOG2_SIZE, from 10 to 26]\n", argv[0]), 2;
  CHECK(cudaGetDeviceProperties(&device, 0));
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CHECK(cudaMalloc(&scratch, SCRATCH_BYTES));
  CHECK(cudaMallocHost(&pinned, 4096));
  for (Program next : programs) {
    program = next.name, log_size = chosen ? chosen : next.log_size;
    next.run(1 << log_size);
  }
  return 0;
}

// As `bits` in src/input.rs.
__host__ __device__ inline u64 bits(u64 seed, u64 i) {
  u64 z = i + (seed << 32) + 0x9E3779B97F4A7C15;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
  z = (z ^ z >> 27) * 0x94D049BB133111EB;
  return z ^ z >> 31;
}

// How many of the items are below `x`.
template <class T> __device__ u32 rank_of(const T* sorted, u32 len, T x) {
  u32 low = 0;
  for (u32 high = len; low < high;) {
    u32 middle = (low + high) / 2;
    sorted[middle] < x ? low = middle + 1 : high = middle;
  }
  return low;
}

template <class T> T* allocate(size_t n) { T* p; CHECK(cudaMalloc(&p, n * sizeof(T))); return p; }
template <class T> void zero(T* p, size_t n) { CHECK(cudaMemsetAsync(p, 0, n * sizeof(T), stream)); }
template <class F> void each(int n, F f) { CHECK(cub::DeviceFor::Bulk(n, f, stream)); }
template <class T, class I, class F> auto map(I items, F f) {
  return thrust::make_transform_iterator(items, cuda::proclaim_return_type<T>(std::move(f)));
}
template <class T, class F> auto lazy(F f) { return map<T>(thrust::counting_iterator<int>(0), f); }
template <class... I> auto zip(I... items) { return thrust::make_zip_iterator(items...); }

inline void finish() { CHECK(cudaGetLastError()); CHECK(cudaStreamSynchronize(stream)); }
template <class T> T* result() { return static_cast<T*>(pinned); }
template <class T> T await() { finish(); return *result<T>(); }
template <class T> std::vector<T> download(const T* from, size_t n) {
  CHECK(cudaMemcpyAsync(pinned, from, n * sizeof(T), cudaMemcpyDeviceToHost, stream));
  finish();
  return {result<T>(), result<T>() + n};
}
template <class T, class I> T sum(I items, int n) {
  CUB(DeviceReduce::Reduce, items, result<T>(), n, plus<>{}, T{});
  return await<T>();
}

// Issues a batch of calls, either one by one or as a graph that is captured on the second use.
struct Issuer {
  bool wants_graph;
  int uses = 0;
  cudaGraphExec_t ready = nullptr;
  std::string suffix() const { return wants_graph ? "+graph" : ""; }
  template <class F> void run(F batch) {
    if (!wants_graph || uses++ == 0) return batch();
    if (!ready) {
      cudaGraph_t graph;
      CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
      batch();
      CHECK(cudaStreamEndCapture(stream, &graph));
      CHECK(cudaGraphInstantiate(&ready, graph));
    }
    CHECK(cudaGraphLaunch(ready, stream));
  }
};

inline std::string text(u64 checksum) { return std::to_string(checksum); }
inline std::string text(double checksum) { return std::to_string(checksum); }

// Prints a row with the median time of `run`, and the checksum that it gave every time.
template <class F> void measure(std::string variant, F run) {
  constexpr int WARM_UPS = 2, REPETITIONS = 9;
  finish();
  std::vector<double> times;
  std::string checksum;
  for (int i = -WARM_UPS; i < REPETITIONS; i++) {
    auto begin = std::chrono::steady_clock::now();
    auto outcome = run();
    std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - begin;
    if (i >= 0) times.push_back(time.count());
    if (!checksum.empty() && checksum != text(outcome))
      fprintf(stderr, "%s, %s: two runs gave different results\n", program, variant.c_str()), exit(1);
    checksum = text(outcome);
  }
  std::sort(times.begin(), times.end());
  printf("%s\t%s\t%d\t%.2f\t%s\n", program, variant.c_str(), 1 << log_size, times[REPETITIONS / 2], checksum.c_str());
  fflush(stdout);
}
