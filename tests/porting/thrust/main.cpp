// Thrust's half of the differential test. Each header here has the cases of the Rust file of the same name.
#include "bench.hpp"

#include "ordered.hpp"
#include "random.hpp"
#include "ranges.hpp"
#include "segmented.hpp"
#include "streaming.hpp"

int main() {
  for (Items* input : {&a, &b, &sa, &sb, &flags, &order, &picks, &offsets}) *input = receive();
  n = a.size();
  items();
  reductions();
  scans();
  finds();
  selections();
  sorts();
  merges();
  searches();
  ranges();
  segments();
  runs_and_bins();
  random_numbers();
}
