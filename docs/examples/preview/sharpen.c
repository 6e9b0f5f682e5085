#include "vkperf.h"

// One channel of one pixel. left and right are the offsets of its neighbours, which are 0 at an edge.
static inline uint8_t sharpened(const uint8_t *above, const uint8_t *at, const uint8_t *below, int left, int right) {
    int16_t blur = above[left] + 2 * above[0] + above[right] + 2 * (at[left] + 2 * at[0] + at[right]) + below[left] + 2 * below[0] + below[right];
    int16_t value = (int16_t)(48 * at[0] - blur + 16) >> 5;
    return value < 0 ? 0 : value > 255 ? 255 : value;
}

void sharpen_plain(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    const vkperf_batch *batch = push;
    const uint64_t row = 4 * batch->w;
    for (uint64_t y = first; y < first + count; y++)
        for (uint64_t i = 0; i < row; i++) {
            const uint8_t *at = (const uint8_t *)buffers[0] + y * row + i;
            ((uint8_t *)buffers[1])[y * row + i] = sharpened(y > 0 ? at - row : at, at, y + 1 < batch->h ? at + row : at, i < 4 ? 0 : -4, i + 4 < row ? 4 : 0);
        }
}

// The edges are done apart, so the compiler can vectorise the loop between them.
static void sharpen_row(const uint8_t *restrict above, const uint8_t *restrict at, const uint8_t *restrict below, uint8_t *restrict out, uint64_t row) {
    for (uint64_t i = 4; i + 4 < row; i++) out[i] = sharpened(above + i, at + i, below + i, -4, 4);
    for (uint64_t i = 0, last = row - 4; i < 4; i++, last++) {
        out[i] = sharpened(above + i, at + i, below + i, 0, row > 4 ? 4 : 0);
        out[last] = sharpened(above + last, at + last, below + last, row > 4 ? -4 : 0, 0);
    }
}

void sharpen_rows(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    const vkperf_batch *batch = push;
    const uint64_t row = 4 * batch->w;
    for (uint64_t y = first; y < first + count; y++) {
        const uint8_t *at = (const uint8_t *)buffers[0] + y * row;
        sharpen_row(y > 0 ? at - row : at, at, y + 1 < batch->h ? at + row : at, (uint8_t *)buffers[1] + y * row, row);
    }
}
