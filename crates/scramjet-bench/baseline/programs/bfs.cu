// The twin of src/bin/programs/bfs.rs.
#include "harness.cuh"

constexpr u32 UNSEEN = ~0u;

__device__ bool claim(u32* levels, u32 v, u32 level) {
  return levels[v] == UNSEEN && atomicCAS(levels + v, UNSEEN, level) == UNSEEN;
}

void bfs(int n, bool is_grid) {
  int log = log_size, m = (is_grid ? 4 : 16) * n, side = 1 << log / 2;
  u64 *unsorted = allocate<u64>(m), *edges = allocate<u64>(m);
  each(m, [=] __device__(int i) {
    if (is_grid) {
      int v = i / 4, x = v % side + (i % 4 == 1) - (i % 4 == 0), y = v / side + (i % 4 == 3) - (i % 4 == 2);
      unsorted[i] = u64(v) << 32 | min(max(y, 0), side - 1) * side + min(max(x, 0), side - 1);
      return;
    }
    u64 a = 0, b = 0;
    for (int bit = 0; bit < log; bit++) {
      u64 r = bits(1, u64(i) / 2 * 32 + bit) % 100;
      a = a << 1 | (r >= 76), b = b << 1 | ((r >= 57 && r < 76) || r >= 95);
    }
    unsorted[i] = i % 2 == 0 ? a << 32 | b : b << 32 | a;
  });
  CUB(DeviceRadixSort::SortKeys, unsorted, edges, m, 0, 64);
  u32 *targets = allocate<u32>(m), *offsets = allocate<u32>(n + 1), *levels = allocate<u32>(n);
  u32 *frontier = allocate<u32>(n), *next = allocate<u32>(n), *ends = allocate<u32>(n), *counts = allocate<u32>(3);
  u32* neighbours = allocate<u32>(m);
  each(m, [=] __device__(int e) { targets[e] = u32(edges[e]); });
  each(n + 1, [=] __device__(int v) { offsets[v] = rank_of(edges, m, u64(v) << 32); });

  auto reset = [=] __device__(int v) {
    levels[v] = v == 0 ? 0 : UNSEEN;
    if (v < 3) counts[v] = v == 0;
  };
  auto depths = lazy<u64>([=] __device__(int v) { return u64(levels[v] + 1); });

  // Each edge of the frontier gets a thread, which suits uneven degrees. `expand` stores the neighbours first.
  for (std::string variant : {"expand", "search"}) {
    if (is_grid) break;
    measure(variant, [&] {
      each(n, reset), zero(frontier, 1);
      for (u32 len = 1, level = 1; len > 0; level++, std::swap(frontier, next)) {
        auto degrees = map<u32>(frontier, [=] __device__(u32 v) { return offsets[v + 1] - offsets[v]; });
        CUB(DeviceScan::InclusiveSum, degrees, ends, int(len));
        int total = download(ends + len - 1, 1)[0];
        auto neighbour = [=] __device__(int e) {
          u32 i = rank_of(ends, len, u32(e) + 1);
          return targets[offsets[frontier[i] + 1] - (ends[i] - e)];
        };
        auto is_new = cuda::proclaim_return_type<bool>([=] __device__(u32 v) { return claim(levels, v, level); });
        if (variant == "expand") {
          each(total, [=] __device__(int e) { neighbours[e] = neighbour(e); });
          CUB(DeviceSelect::If, neighbours, next, result<u32>(), total, is_new);
        } else {
          CUB(DeviceSelect::If, lazy<u32>(neighbour), next, result<u32>(), total, is_new);
        }
        len = await<u32>();
      }
      return sum<u64>(depths, n);
    });
  }
  if (!is_grid) return;

  // Each vertex gets a thread, which appends to a queue. The host looks at the count once in 66 levels.
  constexpr int THREADS = 4096;
  for (Issuer issuer : {Issuer{false}, Issuer{true}})
    measure("queue" + issuer.suffix(), [&] {
      each(n, reset), zero(frontier, 1);
      while (download(counts, 1)[0] != 0)
        issuer.run([&] {
          for (int k = 0; k < 66; k++, std::swap(frontier, next))
            each(THREADS, [=] __device__(int thread) {
              if (thread == 0) counts[(k + 2) % 3] = 0;
              for (u32 i = thread, len = counts[k % 3]; i < len; i += THREADS) {
                u32 v = frontier[i], level = levels[v] + 1;
                for (u32 e = offsets[v], end = offsets[v + 1]; e < end; e++)
                  if (u32 w = targets[e]; claim(levels, w, level)) next[atomicAdd(counts + (k + 1) % 3, 1)] = w;
              }
            });
        });
      return sum<u64>(depths, n);
    });
}

void grid(int n) { bfs(n, true); }
void rmat(int n) { bfs(n, false); }

int main(int argc, char** argv) {
  return run_all(argc, argv, {{"bfs_grid", 22, grid}, {"bfs_rmat", 22, rmat}});
}
