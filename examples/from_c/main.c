/* Calls the library on its own memory and stream, and checks every result. `run.sh` builds and runs it.
 * With -DWITH_CUDA it uses GPU 0, and otherwise the CPU. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bursts.h"

#define CHECK(condition) \
  do { \
    if (!(condition)) fprintf(stderr, "line %d: %s; %s\n", __LINE__, #condition, bursts_last_error()), exit(1); \
  } while (0)

#ifdef WITH_CUDA
#include <cuda_runtime.h>
enum { DEVICE = 0 };
static cudaStream_t stream;
static void start(void) { CHECK(!cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)); }
static void* allocate(size_t bytes) {
  void* memory;
  CHECK(!cudaMalloc(&memory, bytes));
  return memory;
}
static void release(void* memory) { CHECK(!cudaFree(memory)); }
static void copy(void* to, const void* from, size_t bytes) {
  CHECK(!cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream) && !cudaStreamSynchronize(stream));
}
#else
enum { DEVICE = BURSTS_CPU };
static void* stream;
static void start(void) {}
#define allocate malloc
#define release free
#define copy memcpy
#endif

enum { LEN = 200000 };
static int32_t times[LEN], first_times[LEN];
static uint32_t ids[LEN], first_ids[LEN];

int main(void) {
  for (uint32_t i = 0; i < LEN; i++) times[i] = i ? times[i - 1] + (int32_t)(i * 2654435761u >> 29) : -5, ids[i] = i;
  start();

  bursts_plan* plan;
  size_t bytes;
  CHECK(bursts_build(DEVICE, &plan) == BURSTS_OK);
  CHECK(bursts_scratch_bytes(plan, LEN, &bytes) == BURSTS_OK);
  void* scratch = allocate(bytes);
  int32_t *in_times = allocate(sizeof times), *out_times = allocate(sizeof times);
  uint32_t *in_ids = allocate(sizeof ids), *out_ids = allocate(sizeof ids);
  size_t* count = allocate(sizeof *count);
  copy(in_times, times, sizeof times), copy(in_ids, ids, sizeof ids);

  /* One plan serves any gap, and any length up to that of the scratch. */
  const struct { size_t len; uint32_t gap; } runs[] = {{LEN, 0}, {LEN, 5}, {LEN, 7}, {1, 0}, {0, 3}};
  for (size_t k = 0; k < sizeof runs / sizeof *runs; k++) {
    size_t len = runs[k].len, found, seen = 0;
    uint32_t gap = runs[k].gap;
    CHECK(bursts_run(plan, scratch, bytes, in_times, in_ids, len, gap, out_times, out_ids, count, stream) == BURSTS_OK);
    copy(&found, count, sizeof found);
    copy(first_times, out_times, found * sizeof *times), copy(first_ids, out_ids, found * sizeof *ids);
    for (size_t i = 0; i < len; i++) {
      if (i > 0 && (uint32_t)(times[i] - times[i - 1]) <= gap) continue;
      CHECK(seen < found && first_times[seen] == times[i] && first_ids[seen] == i);
      seen++;
    }
    CHECK(seen == found);
    printf("%zu events have %zu bursts with gaps of up to %u\n", len, found, gap);
  }

  int code = bursts_run(plan, scratch, 1, in_times, in_ids, LEN, 0, out_times, out_ids, count, stream);
  CHECK(code == BURSTS_SCRATCH_TOO_SMALL && strstr(bursts_last_error(), "scratch"));
  code = bursts_run(plan, scratch, bytes, in_times, NULL, LEN, 0, out_times, out_ids, count, stream);
  CHECK(code == BURSTS_INVALID_ARGUMENT && strstr(bursts_last_error(), "`ids` is null"));
  CHECK(bursts_free(plan) == BURSTS_OK);
  CHECK(bursts_build(1000, &plan) == BURSTS_NO_GPU && !plan && bursts_free(plan) == BURSTS_OK);

  release(scratch), release(in_times), release(out_times), release(in_ids), release(out_ids), release(count);
  return 0;
}
