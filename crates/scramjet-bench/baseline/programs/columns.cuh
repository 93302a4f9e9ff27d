// The inputs that several programs share, as in src/bin/programs/bench.rs.
#pragma once
#include "harness.cuh"

template <class T = u32> T* column(u64 seed, u64 modulus) {
  T* out = allocate<T>(1 << log_size);
  each(1 << log_size, [=] __device__(int i) { out[i] = bits(seed, i) % modulus; });
  return out;
}

struct LineItems {
  u32 *date = column(10, 2557), *quantity = column(11, 50), *price = column(12, 100000), *discount = column(13, 11);
};

__device__ inline u32 scramble(u32 x) {
  x = (x ^ x >> 16) * 0x85EBCA6B;
  x = (x ^ x >> 13) * 0xC2B2AE35;
  return x ^ x >> 16;
}

u32* sparse_keys(u64 seed, int distinct) {
  u32* keys = column(seed, distinct);
  each(1 << log_size, [=] __device__(int i) { keys[i] = scramble(keys[i] + 1); });
  return keys;
}
