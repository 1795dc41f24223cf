/* {"variant": "mine", "of": "sobel", "format": "rgba8", "opaque": true,
    "only": {"color": "luma"},
    "block": [32, 8]} */

// Rec. 601, rounded to the nearest level.
__device__ float luma(uchar4 color) { return (2990u * color.x + 5870u * color.y + 1140u * color.z + 5000) / 10000; }

// A thread makes one gray pixel from nine loads. The caches serve eight of them, but each still costs instructions,
// and every luma is worked out nine times.
__global__ void kernel(Image<const uchar4> in, Image<uchar> out, Parameters p) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out.width || y >= out.height) return;

    float around[3][3];
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) around[row][column] = luma(in.at(x + column - 1, y + row - 1));
    }
    const auto slope = [&](int row) { return around[row][2] - around[row][0]; };
    const auto blur = [&](int row) { return around[row][0] + 2 * around[row][1] + around[row][2]; };
    const float across = slope(0) + 2 * slope(1) + slope(2);
    const float down = blur(2) - blur(0);
    out.row(y)[x] = uint(fminf((fabsf(across) + fabsf(down)) * p.scale, 255));
}
