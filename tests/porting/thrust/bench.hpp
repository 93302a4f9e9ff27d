// The inputs, the buffers and the output of the cases. See bench.rs.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

using Item = std::int64_t;
using Items = std::vector<Item>;

inline Items a, b, sa, sb, flags, order, picks, offsets;
inline Item n;
inline Items d, e, o, p;
// Where the lists of these names begin. `F` is for the flags.
inline Items::iterator A, B, D, E, O, P, F;

inline auto mix = [](Item x) { return 3 * x + 1; };
inline auto blend = [](Item x, Item y) { return 2 * x - y; };
inline auto plus = [](Item x, Item y) { return x + y; };
// Associative, but not commutative: the last item that is odd, or else the first.
inline auto last_odd = [](Item x, Item y) { return y & 1 ? y : x; };
inline auto odd = [](Item x) { return (x & 1) == 1; };
inline auto small = [](Item x) { return x < 7; };
inline auto coarse = [](Item x, Item y) { return x >> 2 < y >> 2; };
inline auto alike = [](Item x, Item y) { return x >> 2 == y >> 2; };

inline Items receive() {
  Item len;
  if (std::fread(&len, sizeof len, 1, stdin) != 1) std::abort();
  Items items(len);
  if (len && std::fread(items.data(), sizeof len, len, stdin) != items.size()) std::abort();
  return items;
}

inline void send(const Items& items) {
  Item len = items.size();
  std::fwrite(&len, sizeof len, 1, stdout);
  if (len) std::fwrite(items.data(), sizeof len, len, stdout);
}

inline void reset() {
  d = a, e = b;
  o.assign(2 * n + 4, -1), p = o;
  A = a.begin(), B = b.begin(), D = d.begin(), E = e.begin(), O = o.begin(), P = p.begin(), F = flags.begin();
}

inline void report(const char* name, const Items& returned) {
  std::puts(name);
  send(returned), send(d), send(e), send(o), send(p);
}

// The position of an item that was looked for, or -1.
template <class Iterator>
Item found(Iterator it, Items& items) {
  return it == items.end() ? -1 : it - items.begin();
}

#define ALL(v) v.begin(), v.end()

// A case that only writes; one that gives numbers too; and one that gives how much of `d` and `e` is specified.
#define DO(name, ...) { reset(); __VA_ARGS__; report(name, {}); }
#define GIVE(name, ...) { reset(); Items returned{__VA_ARGS__}; report(name, returned); }
#define KEEP(name, ...) { reset(); Item len = __VA_ARGS__; d.resize(len), e.resize(len); report(name, {len}); }
