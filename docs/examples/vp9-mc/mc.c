#include <stdint.h>

struct record { uint32_t output, source, phase, unused; };
struct push { uint32_t count, output_stride, source_stride, unused; };

// VP9's regular filter, for each phase.
static const int taps[16][8] = {
    {0, 0, 0, 128, 0, 0, 0, 0},          {0, 1, -5, 126, 8, -3, 1, 0},
    {-1, 3, -10, 122, 18, -6, 2, 0},     {-1, 4, -13, 118, 27, -9, 3, -1},
    {-1, 4, -16, 112, 37, -11, 4, -1},   {-1, 5, -18, 105, 48, -14, 4, -1},
    {-1, 5, -19, 97, 58, -16, 5, -1},    {-1, 6, -19, 88, 68, -18, 5, -1},
    {-1, 6, -19, 78, 78, -19, 6, -1},    {-1, 5, -18, 68, 88, -19, 6, -1},
    {-1, 5, -16, 58, 97, -19, 5, -1},    {-1, 4, -14, 48, 105, -18, 5, -1},
    {-1, 4, -11, 37, 112, -16, 4, -1},   {-1, 3, -9, 27, 118, -13, 4, -1},
    {0, 2, -6, 18, 122, -10, 3, -1},     {0, 1, -3, 8, 126, -5, 1, 0},
};

// The records arrive full of seeded random bytes, which choose the phases.
void make_records(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    struct record *records = buffers[0];
    (void)push;
    for (uint64_t i = first; i < first + count; i++)
        records[i] = (struct record){(uint32_t)(64 * i), (uint32_t)(128 * i), records[i].phase % 16, 0};
}

void filter_reference(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    const struct push *p = push;
    for (uint64_t i = first; i < first + count; i++) {
        struct record r = ((const struct record *)buffers[0])[i];
        uint8_t *output = (uint8_t *)buffers[1] + r.output;
        const uint8_t *source = (const uint8_t *)buffers[2] + r.source;
        for (int y = 0; y < 8; y++, output += p->output_stride, source += p->source_stride)
            for (int x = 0; x < 8; x++) {
                int sum = 64;
                for (int k = 0; k < 8; k++) sum += taps[r.phase][k] * source[x + k];
                sum >>= 7;
                output[x] = (uint8_t)(sum < 0 ? 0 : sum > 255 ? 255 : sum);
            }
    }
}
