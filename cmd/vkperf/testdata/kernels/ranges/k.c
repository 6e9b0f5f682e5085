#include "vkperf.h"
#define FUNCTION(name) void name(void *const *b, const void *push, uint64_t first, uint64_t count)
#define N (((const vkperf_batch *)push)->n)

static void triple(void *const *b, uint64_t from, uint64_t to) {
    for (uint64_t i = from; i < to; i++) ((uint32_t *)b[1])[i] = 3 * ((uint32_t *)b[0])[i];
}

FUNCTION(right) { triple(b, first, first + count); }
FUNCTION(ignores_both) { triple(b, 0, N); }
FUNCTION(ignores_first) { triple(b, 0, first + count); }
FUNCTION(ignores_count) { triple(b, first, N); }
FUNCTION(first_does_all) { if (first == 0) triple(b, 0, N); }

FUNCTION(whole_blocks) {
    uint64_t end = (first + count + 31) / 32 * 32;
    triple(b, first / 32 * 32, end < N ? end : N);
}

// These have one result.
FUNCTION(hashes_all) {
    uint32_t hash = 0;
    for (uint64_t i = 0; i < N; i++) hash = 31 * hash + ((uint32_t *)b[0])[i];
    *(uint32_t *)b[1] = hash;
}

FUNCTION(any_nonzero) {
    for (uint64_t i = first; i < first + count; i++)
        if (((uint32_t *)b[0])[i]) __atomic_store_n((uint32_t *)b[1], 1, __ATOMIC_RELAXED);
}
