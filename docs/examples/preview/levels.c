#include "vkperf.h"

enum { BAND = 4 };

// What takes a band's range to 0..255, in 256ths. A flat band gains at most twice.
static uint16_t gain_for(int least, int most) { return 255 * 256 / (most - least < 128 ? 128 : most - least); }

void levels_plain(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    const uint64_t row = 4 * ((const vkperf_batch *)push)->w;
    for (uint64_t y = first; y < first + count; y += BAND) {
        const uint8_t *in = (const uint8_t *)buffers[0] + y * row;
        int least = 255, most = 0;
        for (uint64_t i = 0; i < BAND * row; i++) {
            if (i % 4 != 3 && in[i] < least) least = in[i];
            if (i % 4 != 3 && in[i] > most) most = in[i];
        }
        for (uint64_t i = 0; i < BAND * row; i++) ((uint8_t *)buffers[1])[y * row + i] = i % 4 == 3 ? in[i] : (in[i] - least) * gain_for(least, most) >> 8;
    }
}

// Both loops treat all bytes alike, so the compiler vectorises them. Masks keep alpha out.
static void levels_band(const uint8_t *restrict in, uint8_t *restrict out, uint32_t bytes) {
    uint8_t least = 255, most = 0;
    for (uint32_t i = 0; i < bytes; i++) {
        uint8_t alpha = -(((uint8_t)i & 3) == 3), low = in[i] | alpha, high = in[i] & ~alpha;
        least = low < least ? low : least, most = high > most ? high : most;
    }
    const uint16_t gain = gain_for(least, most);
    for (uint32_t i = 0; i < bytes; i++) {
        uint8_t alpha = -(((uint8_t)i & 3) == 3), stretched = (uint16_t)((uint8_t)(in[i] - least) * gain) >> 8;
        out[i] = (in[i] & alpha) | (stretched & ~alpha);
    }
}

void levels_rows(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    const uint64_t row = 4 * ((const vkperf_batch *)push)->w;
    for (uint64_t y = first; y < first + count; y += BAND) levels_band((const uint8_t *)buffers[0] + y * row, (uint8_t *)buffers[1] + y * row, BAND * row);
}
