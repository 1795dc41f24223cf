/* {"variant": "mine", "of": "invert", "fixed_block": true} */

// Each thread adds one half of its own pixel, and the other half of a pixel in another warp.
__global__ void kernel(Image<const uchar4> in, Image<uchar4> out, Parameters p) {
    __shared__ uint sums[8][32];
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    sums[threadIdx.y][threadIdx.x] = 0;
    __syncthreads();
    const int other = threadIdx.y ^ 1;
    atomicAdd(&sums[threadIdx.y][threadIdx.x], *(const uint*)&in.at(x, y) & 0xffff);
    atomicAdd(&sums[other][threadIdx.x], *(const uint*)&in.at(x, blockIdx.y * 8 + other) & 0xffff0000);
    __syncthreads();
    if (x < out.width && y < out.height) ((uint*)out.row(y))[x] = sums[threadIdx.y][threadIdx.x] ^ 0xffffff;
}
