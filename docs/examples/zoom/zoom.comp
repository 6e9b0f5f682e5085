#version 450

layout(local_size_x = 16, local_size_y = 8) in;

layout(set = 0, binding = 0) uniform texture2D source;
layout(set = 0, binding = 1, rgba8) uniform writeonly image2D result;
layout(set = 1, binding = 0) uniform sampler bilinear;
layout(set = 1, binding = 1) uniform Look {
    float zoom;
    vec4 tint;
};

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy), size = imageSize(result);
    if (any(greaterThanEqual(at, size))) return;
    vec2 from = 0.5 + ((vec2(at) + 0.5) / vec2(size) - 0.5) / zoom;
    imageStore(result, at, tint * textureLod(sampler2D(source, bilinear), from, 0));
}
