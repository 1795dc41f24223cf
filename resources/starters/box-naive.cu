/* {"variant": "mine", "of": "box", "format": "rgba8", "opaque": true,
    "only": {"radius": [0, 32], "iterations": 1, "border": "clamp"},
    "block": [32, 8]} */

// A thread adds up the whole square around its pixel: 841 loads at radius 14. Its neighbours load nearly the same
// pixels. Try loading them once for the block, into shared memory.
__global__ void kernel(Image<const uchar4> in, Image<uchar4> out, Parameters p) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out.width || y >= out.height) return;

    uint red = 0, green = 0, blue = 0;
    for (int dy = -p.radius; dy <= p.radius; ++dy) {
        for (int dx = -p.radius; dx <= p.radius; ++dx) {
            const uchar4 color = in.at(x + dx, y + dy);  // `at` clamps to the picture
            red += color.x;
            green += color.y;
            blue += color.z;
        }
    }
    const uint area = (2 * p.radius + 1) * (2 * p.radius + 1);
    const uint half = area / 2;  // so that the division rounds to the nearest
    out.row(y)[x] = make_uchar4((red + half) / area, (green + half) / area, (blue + half) / area, 255);
}
