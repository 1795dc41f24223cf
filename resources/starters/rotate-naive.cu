/* {"variant": "mine", "of": "rotate", "format": "rgba8", "opaque": true,
    "only": {"interpolation": "bilinear", "border": "zero"},
    "block": [32, 8]} */

__device__ float4 color_or_black(Image<const uchar4> in, int x, int y) {
    if (x < 0 || y < 0 || x >= in.width || y >= in.height) return make_float4(0, 0, 0, 0);
    const uchar4 color = in.row(y)[x];
    return make_float4(color.x, color.y, color.z, 0);
}

// A thread finds where its pixel comes from, and mixes the four pixels around that place. A warp's row of results
// lies aslant in the input, so one load touches many cache lines. Sweep the angle, then try a block of [8, 32].
__global__ void kernel(Image<const uchar4> in, Image<uchar4> out, Parameters p) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out.width || y >= out.height) return;

    float sine, cosine;
    sincospif(p.angle / 180, &sine, &cosine);
    const float dx = x - (out.width - 1) / 2.f;
    const float dy = y - (out.height - 1) / 2.f;
    const float from_x = (in.width - 1) / 2.f + cosine * dx - sine * dy;
    const float from_y = (in.height - 1) / 2.f + sine * dx + cosine * dy;

    const int left = floorf(from_x);
    const int top = floorf(from_y);
    const auto mix = [](float4 a, float4 b, float part) { return a + part * (b - a); };
    const auto row = [&](int at) {
        return mix(color_or_black(in, left, at), color_or_black(in, left + 1, at), from_x - left);
    };
    const float4 color = mix(row(top), row(top + 1), from_y - top) + 0.5f;
    out.row(y)[x] = make_uchar4(color.x, color.y, color.z, 255);
}
