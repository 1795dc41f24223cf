/* {"variant": "mine", "of": "box", "format": "rgba8", "opaque": true,
    "only": {"iterations": 1, "border": "clamp"},
    "block": [32, 8], "launches": [{"kernel": "across"}, {"kernel": "down"}]} */

// A square's sum is a sum of row sums, so two launches of 2r + 1 loads replace one of (2r + 1)². The price is a
// scratch picture between them, here of 16 bytes a pixel. Up to radius 128, ushort4 would do: try it.
__global__ void across(Image<const uchar4> in, Image<uint4> sums, Parameters p) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= sums.width || y >= sums.height) return;

    uint red = 0, green = 0, blue = 0;
    for (int dx = -p.radius; dx <= p.radius; ++dx) {
        const uchar4 color = in.at(x + dx, y);
        red += color.x;
        green += color.y;
        blue += color.z;
    }
    sums.row(y)[x] = make_uint4(red, green, blue, 0);
}

__global__ void down(Image<const uint4> sums, Image<uchar4> out, Parameters p) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out.width || y >= out.height) return;

    uint red = 0, green = 0, blue = 0;
    for (int dy = -p.radius; dy <= p.radius; ++dy) {
        const uint4 sum = sums.at(x, y + dy);
        red += sum.x;
        green += sum.y;
        blue += sum.z;
    }
    const uint area = (2 * p.radius + 1) * (2 * p.radius + 1);
    const uint half = area / 2;  // so that the division rounds to the nearest
    out.row(y)[x] = make_uchar4((red + half) / area, (green + half) / area, (blue + half) / area, 255);
}
