#include "butterfly.h"

__kernel void idct(__global short8 *rows, uint count) {
    size_t block = get_global_id(0);
    if (block >= count) return;
    int v[64];
    for (int y = 0; y < 8; y++) {
        vstore8(convert_int8(rows[8 * block + y]), y, v);
        BUTTERFLY(int, v, 8 * y, 1)
    }
    for (int x = 0; x < 8; x++) BUTTERFLY(int, v, x, 8)
    for (int y = 0; y < 8; y++) rows[8 * block + y] = convert_short8((vload8(y, v) + 32) >> 6);
}
