#include "vkperf.h"

// first and count are rows of the source, and both are even.
void downscale_plain(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    const uint64_t row = 4 * ((const vkperf_batch *)push)->w;
    for (uint64_t y = first; y < first + count; y += 2)
        for (uint64_t i = 0; i < row / 2; i++) {
            const uint8_t *at = (const uint8_t *)buffers[0] + y * row + i / 4 * 8 + i % 4;
            ((uint8_t *)buffers[1])[y * row / 4 + i] = (at[0] + at[4] + at[row] + at[row + 4] + 2) >> 2;
        }
}

// Two channels at a time have room for their sums in a word, and the compiler vectorises the words.
static void downscale_row(const uint32_t *restrict above, const uint32_t *restrict below, uint32_t *restrict out, uint64_t pixels) {
    const uint32_t two = 0x00ff00ff, round = 0x00020002;
    for (uint64_t x = 0; x < pixels; x++) {
        uint32_t a = above[2 * x], b = above[2 * x + 1], c = below[2 * x], d = below[2 * x + 1];
        uint32_t even = (a & two) + (b & two) + (c & two) + (d & two) + round;
        uint32_t odd = (a >> 8 & two) + (b >> 8 & two) + (c >> 8 & two) + (d >> 8 & two) + round;
        out[x] = (even >> 2 & two) | (odd >> 2 & two) << 8;
    }
}

void downscale_rows(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    const uint64_t w = ((const vkperf_batch *)push)->w;
    const uint32_t *source = buffers[0];
    for (uint64_t y = first; y < first + count; y += 2) downscale_row(source + y * w, source + (y + 1) * w, (uint32_t *)buffers[1] + y * w / 4, w / 2);
}
