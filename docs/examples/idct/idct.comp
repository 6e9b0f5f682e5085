#version 450
#extension GL_GOOGLE_include_directive : require
#include "butterfly.h"

layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Blocks { ivec4 rows[]; }; // a row is eight 16-bit values
layout(push_constant) uniform Push { uint count; };

void main() {
    uint block = gl_GlobalInvocationID.x;
    if (block >= count) return;
    int v[64];
    for (int y = 0; y < 8; y++) {
        ivec4 row = rows[8 * block + y];
        for (int x = 0; x < 8; x++) v[8 * y + x] = bitfieldExtract(row[x / 2], 16 * (x % 2), 16);
        BUTTERFLY(int, v, 8 * y, 1)
    }
    for (int x = 0; x < 8; x++) BUTTERFLY(int, v, x, 8)
    for (int y = 0; y < 8; y++) {
        ivec4 row = ivec4(0);
        for (int x = 0; x < 8; x++) row[x / 2] = bitfieldInsert(row[x / 2], (v[8 * y + x] + 32) >> 6, 16 * (x % 2), 16);
        rows[8 * block + y] = row;
    }
}
