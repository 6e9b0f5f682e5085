#version 450

layout(local_size_x = 32, local_size_y = 8) in;

layout(binding = 0) readonly buffer Rgba { uint rgba[]; };
layout(binding = 1) writeonly buffer Sharp { uint sharp[]; };
layout(push_constant) uniform Size { int width, height; };

ivec4 load(ivec2 at) {
    at = clamp(at, ivec2(0), ivec2(width, height) - 1);
    return ivec4((uvec4(rgba[at.y * width + at.x]) >> uvec4(0, 8, 16, 24)) & 255u);
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (at.x >= width || at.y >= height) return;
    ivec4 blur = ivec4(0);
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) blur += (2 - abs(x)) * (2 - abs(y)) * load(at + ivec2(x, y));
    uvec4 c = uvec4(clamp((48 * load(at) - blur + 16) >> 5, 0, 255));
    sharp[at.y * width + at.x] = c.r | c.g << 8 | c.b << 16 | c.a << 24;
}
