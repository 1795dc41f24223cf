/* {"variant": "mine", "of": "sobel", "format": "rgba8", "opaque": true,
    "only": {"color": "luma"},
    "texture": "nearest", "block": [32, 8]} */

// Rec. 601, rounded to the nearest level.
__device__ float luma(uchar4 color) { return (2990u * color.x + 5870u * color.y + 1140u * color.z + 5000) / 10000; }

// As sobel-naive, but the nine pixels come through the texture unit, which clamps at the border for nothing.
__global__ void kernel(Image<const uchar4> in, Image<uchar> out, Parameters p) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out.width || y >= out.height) return;

    float around[3][3];
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column)
            around[row][column] = luma(tex2D<uchar4>(in.texture, x + column - 0.5f, y + row - 0.5f));
    }
    const auto slope = [&](int row) { return around[row][2] - around[row][0]; };
    const auto blur = [&](int row) { return around[row][0] + 2 * around[row][1] + around[row][2]; };
    const float across = slope(0) + 2 * slope(1) + slope(2);
    const float down = blur(2) - blur(0);
    out.row(y)[x] = uint(fminf((fabsf(across) + fabsf(down)) * p.scale, 255));
}
