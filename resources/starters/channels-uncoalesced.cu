/* {"variant": "mine", "of": "channels", "format": "rgba8",
    "block": 256, "blocks": 4096} */

// A choice arrives as its place in the list, and `on` is the first.
__device__ uchar4 kept(uchar4 color, Parameters p) {
    return make_uchar4(p.red == 0 ? color.x : 0, p.green == 0 ? color.y : 0, p.blue == 0 ? color.z : 0, color.w);
}

// Each thread takes a run of pixels of its own. A warp's 32 threads are then a whole run apart, so one load touches
// 32 sectors of memory and uses 4 bytes of each. Race it against the coalesced starter, which does the same sums.
__global__ void kernel(Image<const uchar4> in, Image<uchar4> out, Parameters p) {
    const int64_t pixels = int64_t(out.width) * out.height;
    const int64_t threads = int64_t(gridDim.x) * blockDim.x;
    const int64_t run = (pixels + threads - 1) / threads;
    const int64_t first = (int64_t(blockIdx.x) * blockDim.x + threadIdx.x) * run;
    for (int64_t index = first; index < first + run && index < pixels; ++index) {
        const int y = index / out.width;
        const int x = index % out.width;
        out.row(y)[x] = kept(in.row(y)[x], p);
    }
}
