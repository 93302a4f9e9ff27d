// The twin of src/bin/programs/join.rs.
#include "columns.cuh"

void join(int n) {
  constexpr u32 NONE = ~0u;
  int m = n / 4, mask = 2 * m - 1;
  u32 *build = allocate<u32>(m), *probe = sparse_keys(30, 2 * m), *found = allocate<u32>(n);
  u64 *pairs = allocate<u64>(n), *table = allocate<u64>(2 * m);
  each(m, [=] __device__(int i) { build[i] = scramble(i + 1); });
  auto matches = cuda::proclaim_return_type<bool>([] __device__(u64 pair) { return pair >> 32 != NONE; });
  auto stored = lazy<u64>([=] __device__(int i) { return u64(found[i]) << 32 | i; });
  for (std::string variant : {"hash", "hash_two_pass"})
    measure(variant, [&] {
      zero(table, 2 * m);
      each(m, [=] __device__(int row) {
        u32 key = build[row], i = scramble(key) & mask;
        while (atomicCAS(table + i, 0, u64(key) << 32 | row) != 0) i = (i + 1) & mask;
      });
      auto look_up = [=] __device__(int row) {
        for (u32 key = probe[row], i = scramble(key) & mask;; i = (i + 1) & mask)
          if (u64 entry = table[i]; entry == 0 || entry >> 32 == key) return entry == 0 ? u32(NONE) : u32(entry);
      };
      if (variant == "hash") {
        auto candidates = lazy<u64>([=] __device__(int i) { return u64(look_up(i)) << 32 | i; });
        CUB(DeviceSelect::If, candidates, pairs, result<int>(), n, matches);
      } else {
        each(n, [=] __device__(int i) { found[i] = look_up(i); });
        CUB(DeviceSelect::If, stored, pairs, result<int>(), n, matches);
      }
      return sum<u64>(pairs, await<int>());
    });
}

int main(int argc, char** argv) {
  return run_all(argc, argv, {{"join", 26, join}});
}
