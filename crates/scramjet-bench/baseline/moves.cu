// Algorithms that move, divide or inspect items.
#include "common.cuh"
#include <cub/device/device_find.cuh>
#include <cub/device/device_partition.cuh>
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/extrema.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/remove.h>
#include <thrust/reverse.h>
#include <thrust/scatter.h>
#include <thrust/set_operations.h>
#include <thrust/shuffle.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

struct Odd { HD bool operator()(u32 x) const { return x & 1; } };
struct Below { u32 limit; HD bool operator()(u32 x) const { return x < limit; } };
struct Scramble { u32 mask; HD u32 operator()(u32 i) const { return i * 2654435761u & mask; } };

void run(int n) {
  Buf<u32> items(n, 1, Bits{}), x(n, 1, Bits{}), y(2 * size_t(n)), z(n);
  Buf<float> units(n, 2, Unit{});
  Buf<int> counts(2);
  Buf<u64> positions(n);
  auto restore = [&] { x.copy_from(items); };
  thrust::tabulate(thrust::device, z.p, z.end(), Scramble{u32(n - 1)});
  Case{"scatter", n, 12L * n}.thrust(THRUST(thrust::scatter(policy, items.p, items.end(), z.p, x.p)));
  Case{"shuffle", n, 8L * n}.thrust(THRUST(thrust::shuffle(policy, x.p, x.end(), thrust::default_random_engine(1))));
  Case{"reverse", n, 8L * n}.thrust(THRUST(thrust::reverse(policy, x.p, x.end())));
  Case{"partition_in_place", n, 8L * n, 0, restore}
      .thrust(THRUST(return thrust::stable_partition(policy, x.p, x.end(), Odd{}) - x.p));
  Case{"remove_if", n, 6L * n, 0, restore}.thrust(THRUST(return thrust::remove_if(policy, x.p, x.end(), Odd{}) - x.p));
  Case{"minmax_element", n, 4L * n}
      .thrust(THRUST(return thrust::minmax_element(policy, units.p, units.end()).first - units.p));
  Case{"count_if", n, 4L * n}.thrust(THRUST(return thrust::count_if(policy, items.p, items.end(), Odd{})));
  Case{"adjacent_difference", n, 8L * n}.thrust(THRUST(thrust::adjacent_difference(policy, items.p, items.end(), x.p)));
  Case{"three_way_partition", n, 8L * n}
      .cub(CUB(DevicePartition::If, items.p, x.p, y.p, z.p, counts.p, n, Below{1u << 30}, Below{1u << 31}), counts.p);
  Ascending<u32> left(n, 4, Range{0, 4}), right(n, 5, Range{0, 4});
  Case{"is_sorted", n, 4L * n}.thrust(THRUST(return thrust::is_sorted(policy, left.p, left.end())));
  Case{"set_union", n, 8L * n, 4}
      .thrust(THRUST(return thrust::set_union(policy, left.p, left.end(), right.p, right.end(), y.p) - y.p));
  Case{"lower_bound_sorted_needles", n, 16L * n}
      .thrust(THRUST(thrust::lower_bound(policy, left.p, left.end(), right.p, right.end(), positions.p)))
      .cub(CUB(DeviceFind::LowerBoundSortedValues, left.p, n, right.p, n, positions.p, cuda::std::less<>{}));
}

int main() {
  for (int n : BREADTH_SIZES) run(n);
  return exit_code;
}
