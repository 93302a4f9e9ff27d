// The twin of src/bin/programs/groupby.rs.
#include "columns.cuh"

void group_by(int n) {
  int groups = n / 64, mask = 2 * groups - 1;
  u32 *keys = sparse_keys(20, groups), *values = column(21, 1000), *out_keys = allocate<u32>(groups);
  u32 *sorted_keys = allocate<u32>(n), *sorted_values = allocate<u32>(n), *slots = allocate<u32>(2 * groups);
  u64 *out_sums = allocate<u64>(groups), *sums = allocate<u64>(2 * groups);
  auto products = lazy<u64>([=] __device__(int i) { return out_keys[i] * out_sums[i]; });
  measure("sort", [&] {
    CUB(DeviceRadixSort::SortPairs, keys, sorted_keys, values, sorted_values, n, 0, 32);
    auto wide = map<u64>(sorted_values, [] __device__(u32 value) { return u64(value); });
    CUB(DeviceReduce::ReduceByKey, sorted_keys, out_keys, wide, out_sums, result<int>(), plus<>{}, n);
    return sum<u64>(products, await<int>());
  });
  measure("hash", [&] {
    zero(slots, 2 * groups), zero(sums, 2 * groups);
    each(n, [=] __device__(int row) {
      u32 key = keys[row], value = values[row], i = scramble(key) & mask;
      for (;; i = (i + 1) & mask) {
        u32 found = slots[i];
        if (found == 0) found = atomicCAS(slots + i, 0, key);
        if (found == 0 || found == key) break;
      }
      atomicAdd(sums + i, u64(value));
    });
    CUB(DeviceSelect::Flagged, zip(slots, sums), slots, zip(out_keys, out_sums), result<int>(), 2 * groups);
    return sum<u64>(products, await<int>());
  });
}

int main(int argc, char** argv) {
  return run_all(argc, argv, {{"groupby", 26, group_by}});
}
