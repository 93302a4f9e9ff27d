// The twin of src/bin/programs/q6.rs.
#include "columns.cuh"

__device__ bool passes(u32 date, u32 quantity, u32 discount) {
  return date >= 730 & date < 1095 & discount >= 5 & discount <= 7 & quantity < 24;
}

void q6(int n) {
  LineItems t;
  auto early = lazy<u64>([=] __device__(int i) {
    return u64(t.price[i] * t.discount[i]) * passes(t.date[i], t.quantity[i], t.discount[i]);
  });
  auto late = lazy<u64>([=] __device__(int i) {
    return passes(t.date[i], t.quantity[i], t.discount[i]) ? u64(t.price[i] * t.discount[i]) : 0;
  });
  // Four rows at a time, with 16-byte loads.
  auto wide = lazy<u64>([=] __device__(int i) {
    uint4 date = ((uint4*)t.date)[i], quantity = ((uint4*)t.quantity)[i], discount = ((uint4*)t.discount)[i];
    auto revenue = [&](int k, u32 a, u32 b, u32 c) { return passes(a, b, c) ? u64(t.price[4 * i + k] * c) : 0; };
    return revenue(0, date.x, quantity.x, discount.x) + revenue(1, date.y, quantity.y, discount.y) +
           revenue(2, date.z, quantity.z, discount.z) + revenue(3, date.w, quantity.w, discount.w);
  });
  measure("zip", [&] { return sum<u64>(early, n); });
  measure("late", [&] { return sum<u64>(late, n); });
  measure("late_wide", [&] { return sum<u64>(wide, n / 4); });
}

int main(int argc, char** argv) {
  return run_all(argc, argv, {{"q6", 27, q6}});
}
