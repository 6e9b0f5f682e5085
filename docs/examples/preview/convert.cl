__attribute__((reqd_work_group_size(32, 4, 1)))
kernel void convert(global const uchar4 *luma, global const uchar4 *chroma, global uint4 *rgba, uint width, uint height) {
    uint x = get_global_id(0), line = get_global_id(1), row = width / 4;
    if (x >= row || line >= height) return;
    int4 y = 298 * (convert_int4(luma[line * row + x]) - 16) + 128;
    int4 uv = convert_int4(chroma[line / 2 * row + x]) - 128;
    int4 r = clamp((y + 459 * uv.yyww) >> 8, 0, 255);
    int4 g = clamp((y - 55 * uv.xxzz - 136 * uv.yyww) >> 8, 0, 255);
    int4 b = clamp((y + 541 * uv.xxzz) >> 8, 0, 255);
    rgba[line * row + x] = as_uint4(r | g << 8 | b << 16) | 0xff000000u;
}
