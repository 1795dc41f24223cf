// Follows a user's filter, and calls its `pixel` for each pixel of the output.

namespace warpshop {

/// Rounds halves up and saturates; NaN becomes 0.
__device__ inline int level(float fraction, float full_scale) {
    return (int)((fraction > 0 ? (fraction < 1 ? fraction : 1) : 0) * full_scale + 0.5f);
}

__device__ inline void store(Image<char> out, int x, int y, float4 c) {
    if (!out.has_alpha) c.w = 1;
    const float gray = c.x == c.y && c.y == c.z ? c.y : 0.2126f * c.x + 0.7152f * c.y + 0.0722f * c.z;
    char* row = out.row(y);
    if (out.format == 0) ((uchar*)row)[x] = level(gray, 255);
    if (out.format == 1) ((ushort*)row)[x] = level(gray, 65535);
    if (out.format == 2) ((float*)row)[x] = gray;
    if (out.format == 3)
        ((uchar4*)row)[x] = make_uchar4(level(c.x, 255), level(c.y, 255), level(c.z, 255), level(c.w, 255));
    if (out.format == 4) {
        ((ushort4*)row)[x] = make_ushort4(level(c.x, 65535), level(c.y, 65535), level(c.z, 65535), level(c.w, 65535));
    }
    if (out.format == 5) ((float4*)row)[x] = c;
}

}  // namespace warpshop

#ifdef __CUDACC_RTC__
extern "C" __global__ void warpshop_pixels(Image<const char> in, Image<char> out, Parameters p) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < out.width && y < out.height) warpshop::store(out, x, y, pixel(Picture(in), x, y, p));
}
#else
extern "C" __attribute__((visibility("default"))) void warpshop_rows(const Image<const char>* in,
                                                                     const Image<char>* out, const Parameters* p,
                                                                     int y) {
    const Picture picture(*in);
    const Image<char> target = *out;
    const Parameters values = *p;
    for (int x = 0; x < target.width; ++x) warpshop::store(target, x, y, pixel(picture, x, y, values));
}
#endif
