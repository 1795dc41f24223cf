/* {"variant": "mine", "of": "invert", "tune": {"MENDED": [0, 1]}, "fixed_block": true} */

// A warp's threads all use one bank, unless the rows are one element longer.
__global__ void kernel(Image<const uchar4> in, Image<uchar4> out, Parameters p) {
    __shared__ volatile uint tile[32][32 + MENDED];
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out.width || y >= out.height) return;
    tile[threadIdx.x][threadIdx.y] = ((const uint*)in.row(y))[x];
    uint color = 0;
    for (int round = 0; round < 8; ++round) color |= tile[threadIdx.x][threadIdx.y];
    ((uint*)out.row(y))[x] = color ^ 0xffffff;
}
