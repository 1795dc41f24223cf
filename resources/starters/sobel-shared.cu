/* {"variant": "mine", "of": "sobel", "format": "rgba8", "opaque": true,
    "only": {"color": "luma"},
    "block": [32, 8], "shared_bytes": 12312} */

// Rec. 601, rounded to the nearest level.
__device__ float luma(uchar4 color) { return (2990u * color.x + 5870u * color.y + 1140u * color.z + 5000) / 10000; }

// The block works out each luma once, into a tile with a rim of one pixel. The tile's size is known only at the
// launch, so every index costs a real division. sobel-shared-fixed has it as a constant. The header leaves room for
// the largest block, 1024 by 1.
__global__ void kernel(Image<const uchar4> in, Image<uchar> out, Parameters p) {
    extern __shared__ float tile[];
    const int wide = blockDim.x;
    const int high = blockDim.y;
    const int left = blockIdx.x * wide;
    const int top = blockIdx.y * high;
    for (int index = threadIdx.y * wide + threadIdx.x; index < (high + 2) * (wide + 2); index += wide * high) {
        const int row = index / (wide + 2);
        const int column = index % (wide + 2);
        tile[index] = luma(in.at(left + column - 1, top + row - 1));
    }
    // Threads beyond the picture help to load, so they may leave only after this.
    __syncthreads();
    const int x = left + threadIdx.x;
    const int y = top + threadIdx.y;
    if (x >= out.width || y >= out.height) return;

    const auto at = [&](int row, int column) { return tile[(threadIdx.y + row) * (wide + 2) + threadIdx.x + column]; };
    const auto slope = [&](int row) { return at(row, 2) - at(row, 0); };
    const auto blur = [&](int row) { return at(row, 0) + 2 * at(row, 1) + at(row, 2); };
    const float across = slope(0) + 2 * slope(1) + slope(2);
    const float down = blur(2) - blur(0);
    out.row(y)[x] = uint(fminf((fabsf(across) + fabsf(down)) * p.scale, 255));
}
