__attribute__((reqd_work_group_size(32, 8, 1)))
kernel void downscale(global const uchar8 *source, global uchar4 *small, uint width, uint height) {
    uint x = get_global_id(0), y = get_global_id(1), row = width / 2;
    if (x >= row || y >= height / 2) return;
    ushort8 columns = convert_ushort8(source[2 * y * row + x]) + convert_ushort8(source[(2 * y + 1) * row + x]);
    small[y * row + x] = convert_uchar4((columns.lo + columns.hi + (ushort)2) >> (ushort)2);
}
