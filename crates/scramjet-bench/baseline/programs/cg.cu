// The twin of src/bin/programs/cg.rs.
#include "harness.cuh"

constexpr int ITERATIONS = 200;

struct Matrix {
  u32 *offsets, *columns;
  double* values;
  __device__ double row_times(int row, const double* p) const {
    double sum = 0;
    for (u32 e = offsets[row], end = offsets[row + 1]; e < end; e++) sum = fma(values[e], p[columns[e]], sum);
    return sum;
  }
};

void cg(int n) {
  int side = 1 << log_size / 2;
  int* entries = allocate<int>(5 * n);
  auto is_entry = cuda::proclaim_return_type<bool>([=] __device__(int e) {
    int x = e / 5 % side, y = e / 5 / side;
    bool inside[] = {y > 0, x > 0, true, x + 1 < side, y + 1 < n / side};
    return inside[e % 5];
  });
  CUB(DeviceSelect::If, thrust::counting_iterator<int>(0), entries, result<int>(), 5 * n, is_entry);
  int len = await<int>();
  Matrix a{allocate<u32>(n + 1), allocate<u32>(len), allocate<double>(len)};
  each(n + 1, [=] __device__(int row) { a.offsets[row] = rank_of(entries, len, 5 * row); });
  each(len, [=] __device__(int i) {
    int e = entries[i], steps[] = {-side, -1, 0, 1, side};
    a.columns[i] = e / 5 + steps[e % 5], a.values[i] = e % 5 == 2 ? 4 : -1;
  });
  double *b = allocate<double>(n), *x = allocate<double>(n), *r = allocate<double>(n), *p = allocate<double>(n);
  double *q = allocate<double>(n), *rr = allocate<double>(1), *rr_next = allocate<double>(1), *pq = allocate<double>(1);
  each(n, [=] __device__(int i) { b[i] = (bits(2, i) >> 40) / 16777216.0; });
  auto reset = [=] __device__(int i) { x[i] = 0, r[i] = p[i] = b[i]; };
  auto squares = map<double>(r, [] __device__(double r) { return r * r; });

  // `device` keeps the product a pass of its own, and `fused` puts it into the reduction.
  for (std::string variant : {"device", "fused"})
    for (Issuer issuer : {Issuer{false}, Issuer{true}})
      measure(variant + issuer.suffix(), [&] {
        each(n, reset);
        CUB(DeviceReduce::Sum, squares, rr, n);
        issuer.run([&] {
          for (int iteration = 0; iteration < ITERATIONS; iteration++, std::swap(rr, rr_next)) {
            if (variant == "device") {
              each(n, [=] __device__(int row) { q[row] = a.row_times(row, p); });
              auto terms = lazy<double>([=] __device__(int i) { return p[i] * q[i]; });
              CUB(DeviceReduce::Sum, terms, pq, n);
            } else {
              auto terms = lazy<double>([=] __device__(int row) { return (q[row] = a.row_times(row, p)) * p[row]; });
              CUB(DeviceReduce::Sum, terms, pq, n);
            }
            auto terms = lazy<double>([=] __device__(int i) {
              double residual = r[i] -= *rr / *pq * q[i];
              return residual * residual;
            });
            CUB(DeviceReduce::Sum, terms, rr_next, n);
            each(n, [=] __device__(int i) {
              double new_x = x[i] + *rr / *pq * p[i], new_p = r[i] + *rr_next / *rr * p[i];
              x[i] = new_x, p[i] = new_p;
            });
          }
        });
        return sum<double>(x, n) / n;
      });
}

int main(int argc, char** argv) {
  return run_all(argc, argv, {{"cg_small", 16, cg}, {"cg_large", 24, cg}});
}
