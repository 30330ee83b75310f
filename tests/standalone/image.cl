__kernel void copy(sampler_t how, __write_only image2d_t y, __read_only image2d_t x, float3 a) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 centre = (convert_float2(at) + 0.5f) / convert_float2(get_image_dim(x));
    float place = at.y * get_image_width(x) + at.x + get_image_width(x) * get_image_height(x);
    write_imagef(y, at, a.z * read_imagef(x, how, centre) + place + OFFSET);
}
