__device__ unsigned average4(unsigned a, unsigned b) {
    return (a | b) - (((a ^ b) >> 1) & 0x7f7f7f7fu);
}

// Each thread averages 16 bytes, four to a word.
extern "C" __global__ void average(const uint4 *left, const uint4 *right,
                                   uint4 *result, unsigned blocks) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i / 4 >= blocks) return;
    uint4 a = left[i], b = right[i];
    result[i] = make_uint4(average4(a.x, b.x), average4(a.y, b.y), average4(a.z, b.z), average4(a.w, b.w));
}
