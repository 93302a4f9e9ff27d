// The twin of src/bin/programs/q1.rs.
#include "columns.cuh"

struct Table {
  u64 sums[36];
  __host__ __device__ Table operator+(Table other) const {
    for (int k = 0; k < 36; k++) other.sums[k] += sums[k];
    return other;
  }
};

struct Row { u32 group; u64 sums[6]; };

struct Rows : LineItems {
  u32* tax = column(14, 9);
  u8* group = column<u8>(15, 6);
  __device__ Row operator[](int i) const {
    u64 net = price[i] * (100 - discount[i]);
    u32 g = group[i];
    return {date[i] <= 2466 ? g : 6, {quantity[i], price[i], net, net * (100 + tax[i]), discount[i], 1}};
  }
};

// Each thread keeps the result in registers, and each warp adds its share at the end.
__global__ void __launch_bounds__(256) aggregate(Rows rows, int n, u64* out) {
  u64 sums[6][6] = {};
#pragma unroll 4
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {
    Row row = rows[i];
    for (int g = 0; g < 6; g++)
      if (row.group == g)
        for (int k = 0; k < 6; k++) sums[g][k] += row.sums[k];
  }
#pragma unroll
  for (int k = 0; k < 36; k++) {
    u64 sum = sums[k / 6][k % 6];
    for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_down_sync(~0u, sum, gap);
    if (threadIdx.x % 32 == 0) atomicAdd(out + k, sum);
  }
}

void q1(int n) {
  Rows rows;
  u64* out = allocate<u64>(36);
  auto weigh = [](const u64* sums) {
    u64 total = 0;
    for (int k = 0; k < 36; k++) total += sums[k] * (k + 1);
    return total;
  };
  auto tables = lazy<Table>([=] __device__(int i) {
    Row row = rows[i];
    Table table;
    for (int k = 0; k < 36; k++) table.sums[k] = row.group == k / 6 ? row.sums[k % 6] : 0;
    return table;
  });
  measure("reduce", [&] { return weigh(sum<Table>(tables, n).sums); });
  measure("own_kernel", [&] {
    zero(out, 36);
    aggregate<<<device.multiProcessorCount * 4, 256, 0, stream>>>(rows, n, out);
    return weigh(download(out, 36).data());
  });
}

int main(int argc, char** argv) {
  return run_all(argc, argv, {{"q1", 27, q1}});
}
