/* Keeps the first event of each burst: `unique_by_key` with an equality that has state. */
#ifndef BURSTS_H
#define BURSTS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What each call returns. After any but the first, `bursts_last_error` says more. */
enum {
  BURSTS_OK = 0,
  BURSTS_INVALID_ARGUMENT = 1,
  BURSTS_SCRATCH_TOO_SMALL = 2,
  BURSTS_NO_GPU = 3,
  BURSTS_PANICKED = 4,
  BURSTS_FAILED = 5
};

/* In place of the number of a GPU: all cores, and host memory. */
enum { BURSTS_CPU = -1 };

typedef struct bursts_plan bursts_plan;

/* Loads the kernels for a device. One thread at a time may use a plan. */
int bursts_build(int device, bursts_plan** plan);

/* The scratch that a run on up to `len` events needs. */
int bursts_scratch_bytes(const bursts_plan* plan, size_t len, size_t* bytes);

/* Writes the time and the id of each event that is more than `gap` away from the one before, and their number.
 *
 * All arrays, the scratch and `count` are in the device's memory, and do not overlap. The outputs have room for `len`
 * items. On a GPU the call returns once its work is on `stream`, a `cudaStream_t` of the primary context or null. That
 * stream must last until the plan is freed. A failure of that work is reported when the plan is freed, at the latest. */
int bursts_run(bursts_plan* plan, void* scratch, size_t scratch_bytes, const int32_t* times, const uint32_t* ids,
               size_t len, uint32_t gap, int32_t* out_times, uint32_t* out_ids, size_t* count, void* stream);

/* Waits for the plan's work, and frees it whatever that gives. Null is allowed. */
int bursts_free(bursts_plan* plan);

/* The message of this thread's latest failure, or "". It lasts until its next one. */
const char* bursts_last_error(void);

#ifdef __cplusplus
}
#endif
#endif
