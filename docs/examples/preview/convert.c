#include "vkperf.h"

static inline uint32_t channel(int scaled) { return scaled < 0 ? 0 : scaled > 0xffff ? 255 : scaled >> 8; }

static inline uint32_t pixel(int luma, int u, int v) {
    int y = 298 * (luma - 16) + 128;
    u -= 128, v -= 128;
    return channel(y + 459 * v) | channel(y - 55 * u - 136 * v) << 8 | channel(y + 541 * u) << 16 | 0xff000000;
}

void convert_plain(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    const uint64_t w = ((const vkperf_batch *)push)->w;
    const uint8_t *luma = buffers[0], *chroma = buffers[1];
    uint32_t *rgba = buffers[2];
    for (uint64_t y = first; y < first + count; y++)
        for (uint64_t x = 0; x < w; x++) {
            const uint8_t *uv = chroma + y / 2 * w + x / 2 * 2;
            rgba[y * w + x] = pixel(luma[y * w + x], uv[0], uv[1]);
        }
}

// Pairs of pixels share their chroma, so the compiler can vectorise this loop.
static void convert_row(const uint8_t *restrict luma, const uint8_t *restrict chroma, uint32_t *restrict rgba, uint64_t pairs) {
    for (uint64_t i = 0; i < pairs; i++) {
        rgba[2 * i] = pixel(luma[2 * i], chroma[2 * i], chroma[2 * i + 1]);
        rgba[2 * i + 1] = pixel(luma[2 * i + 1], chroma[2 * i], chroma[2 * i + 1]);
    }
}

void convert_rows(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    const uint64_t w = ((const vkperf_batch *)push)->w;
    for (uint64_t y = first; y < first + count; y++)
        convert_row((const uint8_t *)buffers[0] + y * w, (const uint8_t *)buffers[1] + y / 2 * w, (uint32_t *)buffers[2] + y * w, w / 2);
}
