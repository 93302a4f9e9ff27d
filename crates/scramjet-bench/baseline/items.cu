// The main algorithms on items of 1, 8, 16 and 24 bytes. Thrust calls the same kernels of CUB.
#include "common.cuh"
#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>
#include <string>

using u8 = uint8_t;
using u128 = __uint128_t;
struct Record {
  u64 key, a, b;
  HD Record operator+(Record o) const { return {key + o.key, a + o.a, b + o.b}; }
  HD bool operator<(Record o) const { return key < o.key; }
};

// An item is made from 64 bits, and items have the order of those bits.
template <class T> struct Make {
  HD T operator()(u64 h) const {
    if constexpr (sizeof(T) == 1) return h >> 56;
    else if constexpr (sizeof(T) == 8) return h;
    else if constexpr (sizeof(T) == 16) return u128(h) << 64 | ~h;
    else return {h, ~h, h >> 1};
  }
};
template <class T> struct Plus { HD T operator()(T a, T b) const { return a + b; } };
template <class T> struct Twice { HD T operator()(T a) const { return a + a; } };
template <class T> struct Less { HD bool operator()(T a, T b) const { return a < b; } };
template <class T> struct Low { HD bool operator()(T a) const { return a < Make<T>{}(1UL << 63); } };

template <class T> __global__ void ascend(T* p, u64 n, u64 seed) {
  u64 i = u64(blockIdx.x) * blockDim.x + threadIdx.x, step = ~0UL / n;
  if (i < n) p[i] = Make<T>{}(i * step + splitmix64(i + (seed << 32)) % step);
}

template <class T> void run(std::string type, int n) {
  Buf<T> x(n, 1, Make<T>{}), out(n), scalar(1);
  Buf<int> count(1);
  const i64 bytes = i64(sizeof(T)) * n;
  auto name = [&](const char* algorithm) { return algorithm + ("_" + type); };

  Case{name("transform").c_str(), n, 2 * bytes}
      .time("cub", [&] { CHECK(cub::DeviceTransform::Transform(x.p, out.p, n, Twice<T>{})); });
  Case{name("reduce").c_str(), n, bytes}.cub(CUB(DeviceReduce::Reduce, x.p, scalar.p, n, Plus<T>{}, T{}), (u8*)scalar.p);
  Case{name("inclusive_scan").c_str(), n, 2 * bytes}.cub(CUB(DeviceScan::InclusiveScan, x.p, out.p, Plus<T>{}, n));
  Case{name("copy_if").c_str(), n, bytes, sizeof(T)}
      .cub(CUB(DeviceSelect::If, x.p, out.p, count.p, n, Low<T>{}), count.p);

  auto restore = [&] { x.fill(1, Make<T>{}); };
  auto merge_sort = CUB(DeviceMergeSort::StableSortKeys, x.p, n, Less<T>{});
  Case{name("stable_sort_cmp").c_str(), n, 2 * bytes, 0, restore}.cub(merge_sort);
  if constexpr (sizeof(T) == 1 || sizeof(T) == 16) {
    Case{name("sort").c_str(), n, 2 * bytes, 0, restore}.cub(merge_sort).cub([&](void* tmp, size_t& size) {
      cub::DoubleBuffer<T> keys(x.p, out.p);
      return cub::DeviceRadixSort::SortKeys(tmp, size, keys, n);
    });
  }

  const int half = n / 2;
  for (int side : {0, 1}) ascend<<<(half + 255) / 256, 256>>>(x.p + side * half, half, 1 + side);
  Case{name("merge").c_str(), n, 2 * bytes}.cub(CUB(DeviceMerge::MergeKeys, x.p, half, x.p + half, half, out.p, Less<T>{}));
}

int main() {
  run<u8>("u8", 1 << 28);
  run<u64>("u64", 1 << 26);
  run<u128>("u128", 1 << 26);
  run<Record>("struct24", 1 << 26);
  return exit_code;
}
