#include <stdint.h>

// Every function that the kernel file names has this signature, and does the
// units from first to first + count - 1. buffers holds the start of each buffer.
void average_reference(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    const uint8_t *left = buffers[0], *right = buffers[1];
    uint8_t *average = buffers[2];
    (void)push;
    for (uint64_t i = 64 * first; i < 64 * (first + count); i++)
        average[i] = (uint8_t)((left[i] + right[i] + 1) / 2);
}

// A stand-in for your SIMD code: compilers make this one vector instructions.
static void average_block(uint8_t *restrict average, const uint8_t *restrict left, const uint8_t *restrict right) {
    for (int i = 0; i < 64; i++)
        average[i] = (uint8_t)((left[i] + right[i] + 1) >> 1);
}

// Several threads call this at once, each with its own units.
void average_fast(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    const uint8_t *left = buffers[0], *right = buffers[1];
    uint8_t *average = buffers[2];
    (void)push;
    for (uint64_t at = 64 * first; at < 64 * (first + count); at += 64)
        average_block(average + at, left + at, right + at);
}
