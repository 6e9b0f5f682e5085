#version 450

layout(local_size_x = WG) in; // a power of two
layout(binding = 0) readonly buffer Values { float values[]; };
layout(binding = 1) writeonly buffer Sums { float sums[]; };
layout(push_constant) uniform Push { uint count; };

shared float lanes[WG];

void main() {
    uint lane = gl_LocalInvocationID.x;
    float sum = 0;
    for (uint i = gl_GlobalInvocationID.x; i < count; i += WG * gl_NumWorkGroups.x) sum += values[i];
    lanes[lane] = sum;
    for (uint width = WG / 2; width > 0; width /= 2) {
        barrier();
        if (lane < width) lanes[lane] += lanes[lane + width];
    }
    if (lane == 0) sums[gl_WorkGroupID.x] = lanes[0];
}
