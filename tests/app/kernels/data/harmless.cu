/* {"variant": "mine", "of": "invert", "fixed_block": true} */

__device__ uchar4 inverted(uchar4 c) { return make_uchar4(255 - c.x, 255 - c.y, 255 - c.z, c.w); }

// It gets shared and local addresses alike.
__device__ __noinline__ uchar4 fetch(const uchar4* colors, int place) { return colors[place]; }

// All threads set one flag alike, and those beyond the picture read what nobody wrote.
__global__ void kernel(Image<const uchar4> in, Image<uchar4> out, Parameters p) {
    __shared__ int is_set;
    __shared__ uchar4 tile[256];
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const bool is_inside = x < out.width && y < out.height;
    const int place = threadIdx.y * 32 + threadIdx.x;
    is_set = in.width > 0;
    if (is_inside) tile[place] = in.row(y)[x];
    __syncthreads();
    const uchar4 color = fetch(tile, place * is_set);
    if (is_inside) out.row(y)[x] = inverted(fetch(&color, 0));
}
