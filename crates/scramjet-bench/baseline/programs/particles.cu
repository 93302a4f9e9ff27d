// The twin of src/bin/programs/particles.rs.
#include "harness.cuh"

constexpr int STEPS = 100;

struct alignas(16) V3 { float at[3]; };

void particles(int n) {
  int side = 1;
  while (4 * (side + 1) * (side + 1) * (side + 1) <= n) side++;
  int cells = side * side * side, key_bits = 32 - __builtin_clz(cells);
  V3 *position = allocate<V3>(n), *velocity = allocate<V3>(n), *moved = allocate<V3>(n), *turned = allocate<V3>(n);
  u32 *unsorted = allocate<u32>(n), *keys = allocate<u32>(n), *numbers = allocate<u32>(n), *order = allocate<u32>(n);
  u32 *starts = allocate<u32>(cells + 1), *neighbours = allocate<u32>(n);
  u64* totals = allocate<u64>(STEPS);

  auto reset = [=] __device__(int i) {
    V3 p, v;
    for (int d = 0; d < 3; d++) {
      p.at[d] = bits(50, 3 * i + d) % u32(1024 * side) / 1024.f;
      v.at[d] = bits(51, 3 * i + d) % 256 / 1024.f - 0.125f;
    }
    position[i] = p, velocity[i] = v;
  };
  auto advance = [=] __device__(int i) {
    V3 p = position[i], v = velocity[i];
    for (int d = 0; d < 3; d++) {
      float to = p.at[d] + v.at[d];
      to >= 0 && to < side ? p.at[d] = to : v.at[d] = -v.at[d];
    }
    moved[i] = p, turned[i] = v, numbers[i] = i;
    unsorted[i] = (u32(p.at[2]) * side + u32(p.at[1])) * side + u32(p.at[0]);
  };
  auto count = [=] __device__(int i) {
    V3 p = position[i];
    int x = p.at[0], y = p.at[1], z = p.at[2], count = 0;
    for (int k = max(z - 1, 0); k < min(z + 2, side); k++)
      for (int j = max(y - 1, 0); j < min(y + 2, side); j++) {
        const u32* row = starts + (k * side + j) * side;
        for (u32 other = row[max(x - 1, 0)], end = row[min(x + 2, side)]; other < end; other++) {
          V3 q = position[other];
          float a = p.at[0] - q.at[0], b = p.at[1] - q.at[1], c = p.at[2] - q.at[2];
          count += fmaf(a, a, fmaf(b, b, c * c)) < 1;
        }
      }
    neighbours[i] = count - 1;
  };
  for (Issuer issuer : {Issuer{false}, Issuer{true}})
    measure("sort" + issuer.suffix(), [&] {
      each(n, reset);
      issuer.run([&] {
        for (int step = 0; step < STEPS; step++) {
          each(n, advance);
          CUB(DeviceRadixSort::SortPairs, unsorted, keys, numbers, order, n, 0, key_bits);
          each(n, [=] __device__(int i) {
            V3 p = moved[order[i]], v = turned[order[i]];
            position[i] = p, velocity[i] = v;
          });
          each(cells + 1, [=] __device__(int cell) { starts[cell] = rank_of(keys, n, u32(cell)); });
          each(n, count);
          CUB(DeviceReduce::Reduce, neighbours, totals + step, n, plus<>{}, 0ull);
        }
      });
      auto all = download(totals, STEPS);
      return std::accumulate(all.begin(), all.end(), 0ull);
    });
}

int main(int argc, char** argv) {
  return run_all(argc, argv, {{"particles_small", 16, particles}, {"particles_large", 21, particles}});
}
