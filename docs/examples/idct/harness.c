// The three functions that kernel.toml names.
#include <stdint.h>

#include "butterfly.h"

void idct8x8(int16_t *block);

// The buffer arrives full of seeded random data. Coefficients from -256 to 255
// keep every sum of the transform within 16 bits.
void make_coefficients(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    int16_t *values = buffers[0];
    (void)push;
    for (uint64_t i = 64 * first; i < 64 * (first + count); i++) values[i] >>= 7;
}

void idct_reference(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    (void)push;
    for (uint64_t unit = first; unit < first + count; unit++) {
        int16_t *block = (int16_t *)buffers[0] + 64 * unit;
        int v[64];
        for (int i = 0; i < 64; i++) v[i] = block[i];
        for (int y = 0; y < 8; y++) BUTTERFLY(int, v, 8 * y, 1)
        for (int x = 0; x < 8; x++) BUTTERFLY(int, v, x, 8)
        for (int i = 0; i < 64; i++) block[i] = (int16_t)((v[i] + 32) >> 6);
    }
}

void idct_blocks(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    int16_t *blocks = buffers[0];
    (void)push;
    for (uint64_t unit = first; unit < first + count; unit++) idct8x8(blocks + 64 * unit);
}
