/* {"variant": "mine", "of": "sobel", "format": "rgba8", "opaque": true,
    "only": {"color": "luma"},
    "tune": {"WIDE": [32, 16, 64], "HIGH": [8, 2, 4, 16]}, "block": ["WIDE", "HIGH"], "fixed_block": true} */

// Rec. 601, rounded to the nearest level.
__device__ float luma(uchar4 color) { return (2990u * color.x + 5870u * color.y + 1140u * color.z + 5000) / 10000; }

// The block works out each luma once, into a tile with a rim of one pixel. Tune WIDE and HIGH: a larger tile has
// less rim for its area, but its threads wait longer for each other.
__global__ void kernel(Image<const uchar4> in, Image<uchar> out, Parameters p) {
    __shared__ float tile[HIGH + 2][WIDE + 2];
    const int left = blockIdx.x * WIDE;
    const int top = blockIdx.y * HIGH;
    for (int index = threadIdx.y * WIDE + threadIdx.x; index < (HIGH + 2) * (WIDE + 2); index += WIDE * HIGH) {
        const int row = index / (WIDE + 2);
        const int column = index % (WIDE + 2);
        tile[row][column] = luma(in.at(left + column - 1, top + row - 1));
    }
    // Threads beyond the picture help to load, so they may leave only after this.
    __syncthreads();
    const int x = left + threadIdx.x;
    const int y = top + threadIdx.y;
    if (x >= out.width || y >= out.height) return;

    const auto at = [&](int row, int column) { return tile[threadIdx.y + row][threadIdx.x + column]; };
    const auto slope = [&](int row) { return at(row, 2) - at(row, 0); };
    const auto blur = [&](int row) { return at(row, 0) + 2 * at(row, 1) + at(row, 2); };
    const float across = slope(0) + 2 * slope(1) + slope(2);
    const float down = blur(2) - blur(0);
    out.row(y)[x] = uint(fminf((fabsf(across) + fabsf(down)) * p.scale, 255));
}
