__attribute__((reqd_work_group_size(32, 8, 1)))
kernel void sharpen(global const uchar4 *rgba, global uchar4 *sharp, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    int4 blur = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            blur += (2 - dx * dx) * (2 - dy * dy) * convert_int4(rgba[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)]);
    sharp[y * width + x] = convert_uchar4_sat((48 * convert_int4(rgba[y * width + x]) - blur + 16) >> 5);
}
