// Each invocation averages 16 bytes.
__kernel void average(__global const uchar16 *left, __global const uchar16 *right,
                      __global uchar16 *result, uint blocks) {
    size_t i = get_global_id(0);
    if (i / 4 < blocks) result[i] = rhadd(left[i], right[i]);
}
