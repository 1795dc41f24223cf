/* {"variant": "mine", "of": "box", "format": "rgba8", "opaque": true,
    "only": {"radius": [0, 32], "iterations": 1, "border": "clamp"},
    "tune": {"HIGH": [16, 4, 8, 32]}, "block": [32, "HIGH"], "fixed_block": true} */
__global__ void kernel(Image<const uchar4> in, Image<uchar4> out, Parameters p) {
    __shared__ uchar4 tile[HIGH + 64][32 + 64];
    const int left = blockIdx.x * 32, top = blockIdx.y * HIGH;
    const int side = 2 * p.radius + 1;
    for (int row = threadIdx.y; row < HIGH + side - 1; row += HIGH)
        for (int column = threadIdx.x; column < 32 + side - 1; column += 32)
            tile[row][column] = in.at(left + column - p.radius, top + row - p.radius);
    __syncthreads();

    const int x = left + threadIdx.x, y = top + threadIdx.y;
    if (x >= out.width || y >= out.height) return;
    uint red = 0, green = 0, blue = 0;
    for (int dy = 0; dy < side; ++dy) {
        for (int dx = 0; dx < side; ++dx) {
            const uchar4 color = tile[threadIdx.y + dy][threadIdx.x + dx];
            red += color.x, green += color.y, blue += color.z;
        }
    }
    const uint area = side * side, half = area / 2;
    out.row(y)[x] = make_uchar4((red + half) / area, (green + half) / area, (blue + half) / area, 255);
}
