kernel void unused(global uint *a, global uint *o) {}
