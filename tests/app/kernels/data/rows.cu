/* {"variant": "mine", "of": "invert", "block": 128, "blocks": 1024, "fixed_block": true} */

__device__ uchar4 inverted(uchar4 c) { return make_uchar4(255 - c.x, 255 - c.y, 255 - c.z, c.w); }

// A block takes row after row through one tile, which other threads read than wrote it.
__global__ void kernel(Image<const uchar4> in, Image<uchar4> out, Parameters p) {
    __shared__ uchar4 tile[128];
    for (int y = blockIdx.x; y < out.height; y += gridDim.x) {
        for (int left = 0; left < out.width; left += 128) {
            tile[threadIdx.x] = in.at(left + threadIdx.x, y);
            __syncthreads();
            const int column = 127 - threadIdx.x;
            if (left + column < out.width) out.row(y)[left + column] = inverted(tile[column]);
            __syncthreads();  // before the tile is used again
        }
    }
}
