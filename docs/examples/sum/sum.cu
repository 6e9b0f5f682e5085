// WG is a power of two.
extern "C" __global__ void sum(const float *values, float *sums, unsigned count) {
    __shared__ float lanes[WG];
    unsigned lane = threadIdx.x;
    float mine = 0;
    for (unsigned i = blockIdx.x * WG + lane; i < count; i += WG * gridDim.x) mine += values[i];
    lanes[lane] = mine;
    for (unsigned width = WG / 2; width > 0; width /= 2) {
        __syncthreads();
        if (lane < width) lanes[lane] += lanes[lane + width];
    }
    if (lane == 0) sums[blockIdx.x] = lanes[0];
}
