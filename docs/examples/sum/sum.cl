// WG is a power of two.
__kernel void sum(__global const float *values, __global float *sums, uint count) {
    __local float lanes[WG];
    uint lane = get_local_id(0);
    float mine = 0;
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) mine += values[i];
    lanes[lane] = mine;
    for (uint width = WG / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < width) lanes[lane] += lanes[lane + width];
    }
    if (lane == 0) sums[get_group_id(0)] = lanes[0];
}
