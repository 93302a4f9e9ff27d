// Engines and distributions. The length of the inputs is the seed, and the number of words to skip.
#pragma once

#include <cstring>
#include <string>
#include <thrust/random.h>

#include "bench.hpp"

inline Item bits(double x) {
  Item item;
  std::memcpy(&item, &x, sizeof item);
  return item;
}

template <class Engine, class Draw>
void draws(const std::string& name, Engine engine, Draw draw) {
  Items numbers;
  for (int i = 0; i < 100; i++) numbers.push_back(draw(engine));
  d.clear(), e.clear(), o.clear(), p.clear();
  report(name.c_str(), numbers);
}

template <class Engine>
void engine(const std::string& name) {
  Engine seeded(n + 1000), skipped = seeded;
  skipped.discard(n);
  auto word = [](Engine& engine) { return Item(engine()); };
  auto floats = [](auto distribution) { return [=](Engine& engine) mutable { return bits(distribution(engine)); }; };
  draws(name + ", default", Engine(), word);
  draws(name + ", seeded", seeded, word);
  draws(name + ", skipped", skipped, word);
  draws("uniform_int_distribution, " + name, seeded, thrust::uniform_int_distribution<int>(-5, 1000));
  draws("uniform_real_distribution, f32 " + name, seeded, floats(thrust::uniform_real_distribution<float>(-2, 3)));
  draws("uniform_real_distribution, f64 " + name, seeded, floats(thrust::uniform_real_distribution<double>(-2, 3)));
  draws("normal_distribution, " + name, seeded, floats(thrust::normal_distribution<double>(1, 2)));
}

inline void random_numbers() {
  engine<thrust::minstd_rand0>("minstd_rand0");
  engine<thrust::minstd_rand>("minstd_rand");
  engine<thrust::default_random_engine>("default_random_engine");
  engine<thrust::ranlux24_base>("ranlux24_base");
  engine<thrust::ranlux48_base>("ranlux48_base");
  engine<thrust::ranlux24>("ranlux24");
  engine<thrust::ranlux48>("ranlux48");
  engine<thrust::taus88>("taus88");

  using Wrapping = thrust::linear_congruential_engine<std::uint32_t, 1664525, 1013904223, 0>;
  using Shifting = thrust::linear_feedback_shift_engine<std::uint32_t, 32, 31, 13, 12>;
  engine<Wrapping>("linear_congruential_engine");
  engine<Shifting>("linear_feedback_shift_engine");
  engine<thrust::subtract_with_carry_engine<std::uint32_t, 20, 3, 7>>("subtract_with_carry_engine");
  engine<thrust::discard_block_engine<thrust::minstd_rand, 7, 3>>("discard_block_engine");
  engine<thrust::xor_combine_engine<Wrapping, 0, Shifting, 0>>("xor_combine_engine");
}
