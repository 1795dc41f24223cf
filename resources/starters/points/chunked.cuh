// Each thread takes a run of pixels of its own. A warp's 32 threads are then a whole run apart, so one load touches
// 32 sectors of memory and uses 4 bytes of each. Race it against grid-stride, which does the same sums.
__global__ void kernel(Image<const uchar4> in, Image<Result> out, Parameters p) {
    const int64_t pixels = int64_t(out.width) * out.height;
    const int64_t threads = int64_t(gridDim.x) * blockDim.x;
    const int64_t run = (pixels + threads - 1) / threads;
    const int64_t first = (int64_t(blockIdx.x) * blockDim.x + threadIdx.x) * run;
    for (int64_t index = first; index < first + run && index < pixels; ++index) {
        const int y = index / out.width;
        const int x = index % out.width;
        out.row(y)[x] = formula(in.row(y)[x], p);
    }
}
