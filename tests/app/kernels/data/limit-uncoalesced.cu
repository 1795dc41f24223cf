/* {"variant": "mine", "of": "invert", "tune": {"MENDED": [0, 1]}, "block": [32, 32], "fixed_block": true} */

__device__ uchar4 inverted(uchar4 c) { return make_uchar4(255 - c.x, 255 - c.y, 255 - c.z, c.w); }

// A warp runs down a column, unless it is mended.
__global__ void kernel(Image<const uchar4> in, Image<uchar4> out, Parameters p) {
    const int x = blockIdx.x * 32 + (MENDED ? threadIdx.x : threadIdx.y);
    const int y = blockIdx.y * 32 + (MENDED ? threadIdx.y : threadIdx.x);
    if (x >= out.width || y >= out.height) return;
    out.row(y)[x] = inverted(in.row(y)[x]);
}
