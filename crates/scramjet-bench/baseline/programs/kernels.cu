// The twin of src/bin/programs/kernels.rs: the same designs, with 32-bit indices and no checks of bounds.
#include "harness.cuh"

constexpr int LAUNCHES = 10, SAMPLES = 1 << 16, SIDE = 32, ROWS = 8, THREADS = 256;

__device__ float fraction(u64 i) { return bits(50, i) % 4096 / 256.f; }

// Item `k` of the sample, with its weight. A number is the first `T` of every `stride`.
template <class T> struct Sample {
  const T* items;
  int n, stride;
  __device__ double operator()(int k) const { return fabs(double(items[bits(51, k) % n * stride])) * (k % 7 + 1); }
};

template <class T, class L> void time(int n, const T* out, int stride, L launch) {
  auto sample = lazy<double>(Sample<T>{out, n, stride});
  measure("same_design", [&] {
    for (int k = 0; k < LAUNCHES; k++) launch();
    return sum<double>(sample, SAMPLES);
  });
}

__global__ void __launch_bounds__(THREADS)
    transposing(const u32* __restrict__ matrix, int rows, int columns, u32* __restrict__ out) {
  __shared__ u32 tile[SIDE][SIDE + 1];
  int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * SIDE, top = blockIdx.y * SIDE;
#pragma unroll
  for (int k = 0; k < SIDE; k += ROWS)
    tile[y + k][x] = top + y + k < rows && left + x < columns ? matrix[(top + y + k) * columns + left + x] : 0;
  __syncthreads();
#pragma unroll
  for (int k = 0; k < SIDE; k += ROWS)
    if (top + x < rows && left + y + k < columns) out[(left + y + k) * rows + top + x] = tile[x][y + k];
}

void transpose(int n) {
  u32 *matrix = allocate<u32>(n), *out = allocate<u32>(n);
  int rows = 1 << log_size / 2, columns = n / rows;
  each(n, [=] __device__(int i) { matrix[i] = bits(50, i) % 4096; });
  time(n, out, 1, [&] {
    transposing<<<dim3(columns / SIDE, rows / SIDE), dim3(SIDE, ROWS), 0, stream>>>(matrix, rows, columns, out);
  });
}

__global__ void __launch_bounds__(THREADS)
    diffusing(const float* __restrict__ field, int rows, int columns, float* __restrict__ out) {
  constexpr int OUTER = SIDE + 2, CELLS = OUTER * OUTER, EACH = (CELLS + THREADS - 1) / THREADS;
  __shared__ float tile[EACH * THREADS];
  int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * SIDE, top = blockIdx.y * SIDE, thread = y * SIDE + x;
#pragma unroll
  for (int k = 0; k < EACH; k++) {
    int cell = min(thread + k * THREADS, CELLS - 1);
    int row = min(max(top + cell / OUTER, 1), rows), column = min(max(left + cell % OUTER, 1), columns);
    tile[thread + k * THREADS] = field[(row - 1) * columns + column - 1];
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < SIDE; k += ROWS) {
    int at = (y + k + 1) * OUTER + x + 1;
    float sum = (tile[at - 1] + tile[at + 1]) + (tile[at - OUTER] + tile[at + OUTER]);
    if (top + y + k < rows && left + x < columns) out[(top + y + k) * columns + left + x] = 0.25f * sum;
  }
}

void stencil(int n) {
  float *field = allocate<float>(n), *out = allocate<float>(n);
  int rows = 1 << log_size / 2, columns = n / rows;
  each(n, [=] __device__(int i) { field[i] = fraction(i); });
  time(n, out, 1, [&] {
    diffusing<<<dim3(columns / SIDE, rows / SIDE), dim3(SIDE, ROWS), 0, stream>>>(field, rows, columns, out);
  });
}

__global__ void __launch_bounds__(THREADS)
    attracting(const float4* __restrict__ bodies, int n, float dt, float3* velocities, float4* moved) {
  __shared__ float4 tile[THREADS];
  auto body = [&](int i) { return i < n ? bodies[i] : float4{}; };
  int i = blockIdx.x * THREADS + threadIdx.x;
  float4 own = body(i);
  float3 pull{};
  for (int first = 0; first < n; first += THREADS) {
    tile[threadIdx.x] = body(first + threadIdx.x);
    __syncthreads();
#pragma unroll 32
    for (int j = 0; j < THREADS; j++) {
      float4 other = tile[j];
      float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z, inverse;
      // `rsqrtf` would add steps for subnormal numbers.
      asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(fmaf(z, z, fmaf(y, y, fmaf(x, x, 0.01f)))));
      float weight = (other.w * inverse) * (inverse * inverse);
      pull = {fmaf(x, weight, pull.x), fmaf(y, weight, pull.y), fmaf(z, weight, pull.z)};
    }
    __syncthreads();
  }
  if (i >= n) return;
  float3 old = velocities[i], now = {fmaf(pull.x, dt, old.x), fmaf(pull.y, dt, old.y), fmaf(pull.z, dt, old.z)};
  velocities[i] = now, moved[i] = {fmaf(now.x, dt, own.x), fmaf(now.y, dt, own.y), fmaf(now.z, dt, own.z), own.w};
}

void n_body(int n) {
  float4 *bodies = allocate<float4>(n), *moved = allocate<float4>(n);
  float3* velocities = allocate<float3>(n);
  each(4 * n, [=] __device__(int i) { (&bodies->x)[i] = fraction(i); });
  time(n, &moved->x, 4, [&] {
    zero(velocities, n);
    attracting<<<n / THREADS, THREADS, 0, stream>>>(bodies, n, 0.01f, velocities, moved);
  });
}

// The columns are a multiple of 4, and at most 16 for each thread.
__global__ void __launch_bounds__(THREADS) weighing(const float4* __restrict__ scores, int runs, float4* out) {
  using Reduce = cub::BlockReduce<float, THREADS>;
  __shared__ Reduce::TempStorage storage[2];
  __shared__ float greatest, total;
  auto weight = [&](float& x) { return x = __expf(x - greatest); };
  scores += size_t(blockIdx.x) * runs, out += size_t(blockIdx.x) * runs;
  float4 own[4];
  float most = -3.4e38f, sum = 0;
#pragma unroll
  for (int k = 0; k < 4; k++) {
    int run = k * THREADS + threadIdx.x;
    own[k] = run < runs ? scores[run] : float4{-INFINITY, -INFINITY, -INFINITY, -INFINITY};
  }
  for (float4 run : own) most = fmaxf(most, fmaxf(fmaxf(run.x, run.y), fmaxf(run.z, run.w)));
  most = Reduce(storage[0]).Reduce(most, [](float a, float b) { return fmaxf(a, b); });
  if (threadIdx.x == 0) greatest = most;
  __syncthreads();
  for (float4& run : own) sum += weight(run.x), sum += weight(run.y), sum += weight(run.z), sum += weight(run.w);
  sum = Reduce(storage[1]).Sum(sum);
  if (threadIdx.x == 0) total = sum;
  __syncthreads();
  float scale = 1 / total;
#pragma unroll
  for (int k = 0; k < 4; k++)
    if (int run = k * THREADS + threadIdx.x; run < runs)
      out[run] = {own[k].x * scale, own[k].y * scale, own[k].z * scale, own[k].w * scale};
}

void softmax(int n) {
  float *scores = allocate<float>(n), *out = allocate<float>(n);
  int columns = std::min(n, 4096);
  each(n, [=] __device__(int i) { scores[i] = fraction(i); });
  time(n, out, 1, [&] {
    weighing<<<n / columns, THREADS, 0, stream>>>((float4*)scores, columns / 4, (float4*)out);
  });
}

int main(int argc, char** argv) {
  return run_all(argc, argv,
                 {{"transpose", 26, transpose}, {"stencil", 26, stencil}, {"n_body", 17, n_body}, {"softmax", 26, softmax}});
}
