/* {"variant": "mine", "of": "invert", "tune": {"MENDED": [0, 1]}, "fixed_block": true} */

__device__ uchar4 inverted(uchar4 c) { return make_uchar4(255 - c.x, 255 - c.y, 255 - c.z, c.w); }

// Work that the compiler cannot drop, and whose result never shows.
__device__ bool churn(float value, int rounds) {
    float other = value + 1;
#pragma unroll 8
    for (int round = 0; round < rounds; ++round) value = value * 0.99f + 0.5f, other = other * 0.98f + 0.5f;
    return value + other < 0;
}

// An eighth of the threads have long work: some of each warp, or all of one.
__global__ void kernel(Image<const uchar4> in, Image<uchar4> out, Parameters p) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out.width || y >= out.height) return;
    const uchar4 color = in.row(y)[x];
    if ((MENDED ? threadIdx.y : threadIdx.x % 8) == 0 && churn(color.x, 300)) return;
    out.row(y)[x] = inverted(color);
}
