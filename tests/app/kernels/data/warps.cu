/* {"variant": "mine", "of": "invert", "fixed_block": true} */

__device__ uchar4 inverted(uchar4 c) { return make_uchar4(255 - c.x, 255 - c.y, 255 - c.z, c.w); }

// Neighbours in a warp swap their pixels, many times over.
__global__ void kernel(Image<const uchar4> in, Image<uchar4> out, Parameters p) {
    __shared__ uchar4 tile[8][32];
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    uchar4 color = in.at(x, y);
    for (int swap = 0; swap < 40; ++swap) {
        tile[threadIdx.y][threadIdx.x] = color;
        __syncwarp();
        color = tile[threadIdx.y][threadIdx.x ^ 1];
        __syncwarp();
    }
    if (x < out.width && y < out.height) out.row(y)[x] = inverted(color);
}
