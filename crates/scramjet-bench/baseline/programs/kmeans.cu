// The twin of src/bin/programs/kmeans.rs.
#include "harness.cuh"

constexpr int K = 64, ITERATIONS = 20;

struct alignas(16) Point { float at[8]; };

// The sums of the coordinates, and then the count.
struct Sums { double of[9]; };

struct Mean {
  __host__ __device__ Point operator()(Sums sums) const {
    Point mean;
    for (int d = 0; d < 8; d++) mean.at[d] = sums.of[d] / sums.of[8];
    return mean;
  }
};

__device__ int nearest(Point point, const Point* centres) {
  int best = 0;
  float least = 3.4e38f;
#pragma unroll 8
  for (int c = 0; c < K; c++) {
    Point centre = centres[c];
    float distance = 0;
    for (int d = 0; d < 8; d++) distance = fmaf(point.at[d] - centre.at[d], point.at[d] - centre.at[d], distance);
    if (distance < least) best = c, least = distance;
  }
  return best;
}

// The centres and a block's sums are in shared memory. A block has too few points for its sums to be rounded.
__global__ void __launch_bounds__(256) assign(const Point* points, int n, const Point* centres, Sums* out) {
  __shared__ Point near[K];
  __shared__ float sums[9 * K];
  if (threadIdx.x < K) near[threadIdx.x] = centres[threadIdx.x];
  for (int s = threadIdx.x; s < 9 * K; s += 256) sums[s] = 0;
  __syncthreads();
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {
    Point point = points[i];
    int c = nearest(point, near);
    for (int d = 0; d < 9; d++) atomicAdd(sums + 9 * c + d, d < 8 ? point.at[d] : 1);
  }
  __syncthreads();
  for (int s = threadIdx.x; s < 9 * K; s += 256) atomicAdd(&out[s / 9].of[s % 9], double(sums[s]));
}

void kmeans(int n) {
  Point *points = allocate<Point>(n), *centres = allocate<Point>(K);
  Sums* sums = allocate<Sums>(K);
  each(8 * n, [=] __device__(int i) { points[i / 8].at[i % 8] = bits(40, i) % 256; });
  auto reset = [=] __device__(int c) { centres[c] = points[c]; };
  auto update = [=] __device__(int c) { centres[c] = Mean{}(sums[c]); };
  auto checksum = [&] {
    auto all = download(centres->at, 8 * K);
    return std::accumulate(all.begin(), all.end(), 0.0);
  };
  measure("own_kernel", [&] {
    each(K, reset);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
      zero(sums, K);
      assign<<<device.multiProcessorCount * 8, 256, 0, stream>>>(points, n, centres, sums);
      each(K, update);
    }
    return checksum();
  });
}

int main(int argc, char** argv) {
  return run_all(argc, argv, {{"kmeans", 22, kmeans}});
}
