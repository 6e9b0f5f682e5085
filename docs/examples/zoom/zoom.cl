__attribute__((reqd_work_group_size(16, 8, 1)))
kernel void magnify(float zoom, float4 tint, read_only image2d_t source, sampler_t bilinear, write_only image2d_t result) {
    int2 at = (int2)(get_global_id(0), get_global_id(1)), size = get_image_dim(result);
    if (any(at >= size)) return;
    float2 from = 0.5f + ((convert_float2(at) + 0.5f) / convert_float2(size) - 0.5f) / zoom;
    write_imagef(result, at, tint * read_imagef(source, bilinear, from));
}
