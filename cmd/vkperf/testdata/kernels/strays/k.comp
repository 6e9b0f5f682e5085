#version 450
#extension GL_GOOGLE_include_directive : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer A { uint a[]; };
layout(binding = 1) buffer O { uint o[]; };
layout(push_constant) uniform P { int size; int fault; };
void main() {
    int i = int(gl_GlobalInvocationID.x), n = a.length();
    if (i >= o.length() || n != size) return;
#include "faults.h"
}
