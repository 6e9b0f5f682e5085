// The codec's own function, which knows nothing of vkperf: one block a call,
// eight rows or columns at a time. It needs GCC 12 or later, or Clang.
#include <stdint.h>
#include <string.h>

#include "butterfly.h"

typedef int16_t row __attribute__((vector_size(16)));

static inline void interleave(row *to, const row *from) {
    for (int i = 0; i < 4; i++) {
        to[2 * i] = __builtin_shufflevector(from[i], from[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
        to[2 * i + 1] = __builtin_shufflevector(from[i], from[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
}

static inline void transpose(row *v) {
    row once[8], twice[8];
    interleave(once, v);
    interleave(twice, once);
    interleave(v, twice);
}

void idct8x8(int16_t *block) {
    row v[8];
    memcpy(v, block, sizeof v);
    transpose(v);
    BUTTERFLY(row, v, 0, 1)
    transpose(v);
    BUTTERFLY(row, v, 0, 1)
    for (int y = 0; y < 8; y++) v[y] = (v[y] + 32) >> 6;
    memcpy(block, v, sizeof v);
}
