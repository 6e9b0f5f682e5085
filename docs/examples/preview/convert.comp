#version 450

layout(local_size_x = 32, local_size_y = 4) in;

layout(binding = 0) readonly buffer Luma { uint luma[]; };
layout(binding = 1) readonly buffer Chroma { uint chroma[]; };
layout(binding = 2) writeonly buffer Rgba { uvec4 rgba[]; };
layout(push_constant) uniform Size { uint width, height; };

void main() {
    uvec2 at = gl_GlobalInvocationID.xy;
    uint row = width / 4;
    if (at.x >= row || at.y >= height) return;
    ivec4 y = 298 * (ivec4((uvec4(luma[at.y * row + at.x]) >> uvec4(0, 8, 16, 24)) & 255u) - 16) + 128;
    ivec4 uv = ivec4((uvec4(chroma[at.y / 2 * row + at.x]) >> uvec4(0, 8, 16, 24)) & 255u) - 128;
    ivec4 r = clamp((y + 459 * uv.yyww) >> 8, 0, 255);
    ivec4 g = clamp((y - 55 * uv.xxzz - 136 * uv.yyww) >> 8, 0, 255);
    ivec4 b = clamp((y + 541 * uv.xxzz) >> 8, 0, 255);
    rgba[at.y * row + at.x] = uvec4(r | g << 8 | b << 16) | 0xff000000u;
}
