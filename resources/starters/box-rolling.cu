/* {"variant": "mine", "of": "box", "format": "rgba8", "opaque": true,
    "only": {"iterations": 1, "border": "clamp"},
    "block": 64, "blocks": 128, "launches": [{"kernel": "across"}, {"kernel": "down"}]} */

// A thread slides a sum along a whole row: it adds the pixel that enters the window, and takes off the one that
// leaves. The cost no longer depends on the radius. But there are only as many threads as rows, and a warp's loads
// are a row apart. `down` has neighbouring threads on neighbouring pixels: compare the two launches' times.
__global__ void across(Image<const uchar4> in, Image<uint4> sums, Parameters p) {
    for (int y = blockIdx.x * blockDim.x + threadIdx.x; y < sums.height; y += gridDim.x * blockDim.x) {
        uint4 sum = {};
        for (int x = -2 * p.radius; x < sums.width; ++x) {
            const uchar4 entering = in.at(x + p.radius, y);
            sum.x += entering.x, sum.y += entering.y, sum.z += entering.z;
            if (x < 0) continue;
            sums.row(y)[x] = sum;
            const uchar4 leaving = in.at(x - p.radius, y);
            sum.x -= leaving.x, sum.y -= leaving.y, sum.z -= leaving.z;
        }
    }
}

__global__ void down(Image<const uint4> sums, Image<uchar4> out, Parameters p) {
    const uint area = (2 * p.radius + 1) * (2 * p.radius + 1);
    const uint half = area / 2;  // so that the division rounds to the nearest
    for (int x = blockIdx.x * blockDim.x + threadIdx.x; x < out.width; x += gridDim.x * blockDim.x) {
        uint3 sum = {half, half, half};
        for (int y = -2 * p.radius; y < out.height; ++y) {
            const uint4 entering = sums.at(x, y + p.radius);
            sum.x += entering.x, sum.y += entering.y, sum.z += entering.z;
            if (y < 0) continue;
            out.row(y)[x] = make_uchar4(sum.x / area, sum.y / area, sum.z / area, 255);
            const uint4 leaving = sums.at(x, y - p.radius);
            sum.x -= leaving.x, sum.y -= leaving.y, sum.z -= leaving.z;
        }
    }
}
