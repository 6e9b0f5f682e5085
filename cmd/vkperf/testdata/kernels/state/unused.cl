kernel void unused(global uint *a, global uint *o, global uint *s) {}
