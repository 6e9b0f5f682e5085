#include <stdint.h>

void sum_reference(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    const float *values = buffers[0];
    double sum = 0;
    (void)push;
    for (uint64_t i = first; i < first + count; i++) sum += values[i];
    *(float *)buffers[2] = (float)sum;
}

enum { LANES = 32, RUN = 128 * LANES };

// Separate lanes let the compiler use vectors, and short runs keep rounding small.
void sum_lanes(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    const float *values = (const float *)buffers[0] + first;
    double sum = 0;
    (void)push;
    while (count >= LANES) {
        uint64_t run = count < RUN ? count - count % LANES : RUN;
        float lanes[LANES] = {0};
        for (const float *end = values + run; values < end; values += LANES)
            for (int lane = 0; lane < LANES; lane++) lanes[lane] += values[lane];
        for (int lane = 0; lane < LANES; lane++) sum += lanes[lane];
        count -= run;
    }
    for (uint64_t i = 0; i < count; i++) sum += values[i];
    *(float *)buffers[2] = (float)sum;
}
