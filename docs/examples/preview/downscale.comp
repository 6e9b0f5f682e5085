#version 450

layout(local_size_x = 32, local_size_y = 8) in;

layout(binding = 0) readonly buffer Source { uvec2 source[]; };
layout(binding = 1) writeonly buffer Small { uint small[]; };
layout(push_constant) uniform Size { uint width, height; };

uvec4 channels(uint pixel) { return (uvec4(pixel) >> uvec4(0, 8, 16, 24)) & 255u; }

void main() {
    uvec2 at = gl_GlobalInvocationID.xy;
    uint row = width / 2;
    if (at.x >= row || at.y >= height / 2) return;
    uvec2 above = source[2 * at.y * row + at.x], below = source[(2 * at.y + 1) * row + at.x];
    uvec4 c = (channels(above.x) + channels(above.y) + channels(below.x) + channels(below.y) + 2) >> 2;
    small[at.y * row + at.x] = c.r | c.g << 8 | c.b << 16 | c.a << 24;
}
