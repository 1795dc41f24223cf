// Neighbouring threads take neighbouring pixels, so a warp's load is one run of 128 bytes: 4 sectors, all used.
// Then the whole grid moves on. Try four pixels a thread, loaded as one uint4.
__global__ void kernel(Image<const uchar4> in, Image<Result> out, Parameters p) {
    const int64_t pixels = int64_t(out.width) * out.height;
    const int64_t threads = int64_t(gridDim.x) * blockDim.x;
    for (int64_t index = int64_t(blockIdx.x) * blockDim.x + threadIdx.x; index < pixels; index += threads) {
        const int y = index / out.width;
        const int x = index % out.width;
        out.row(y)[x] = formula(in.row(y)[x], p);
    }
}
