#include <math.h>

#include "vkperf.h"

// The two texels around a pixel's place in the source, on one axis, and the second one's weight.
typedef struct {
    int first, second;
    float weight;
} Taps;

static Taps taps(uint64_t at, int size, float zoom) {
    float place = size / 2.0f + (at + 0.5f - size / 2.0f) / zoom - 0.5f;
    place = fminf(fmaxf(place, 0), size - 1);
    int first = (int)place;
    return (Taps){first, first + (first < size - 1), place - first};
}

static float mix(float a, float b, float weight) { return a + (b - a) * weight; }

void zoom_rows(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    const vkperf_batch *batch = push;
    const uint8_t *source = buffers[0];
    uint8_t *result = buffers[1];
    for (uint64_t y = first; y < first + count; y++) {
        Taps down = taps(y, batch->h, batch->values.zoom);
        const uint8_t *above = source + 4 * batch->w * down.first, *below = source + 4 * batch->w * down.second;
        for (uint64_t x = 0; x < batch->w; x++) {
            Taps across = taps(x, batch->w, batch->values.zoom);
            for (int c = 0; c < 4; c++) {
                int left = 4 * across.first + c, right = 4 * across.second + c;
                float value = mix(mix(above[left], above[right], across.weight), mix(below[left], below[right], across.weight), down.weight);
                result[4 * (y * batch->w + x) + c] = (uint8_t)(value * batch->values.tint[c] + 0.5f);
            }
        }
    }
}
