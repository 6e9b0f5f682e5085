#version 450

layout(local_size_x_id = 0) in;

layout(binding = 0) readonly buffer Left { uvec4 left[]; };
layout(binding = 1) readonly buffer Right { uvec4 right[]; };
layout(binding = 2) writeonly buffer Average { uvec4 average[]; };
layout(push_constant) uniform Push { uint blocks; };

// Each invocation averages 16 bytes, four to a word.
void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i / 4 >= blocks) return;
    uvec4 a = left[i], b = right[i];
    average[i] = (a | b) - (((a ^ b) >> 1) & 0x7f7f7f7fu);
}
