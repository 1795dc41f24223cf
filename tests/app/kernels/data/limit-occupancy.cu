/* {"variant": "mine", "of": "invert", "tune": {"HIGH": [1, 16]}, "block": [32, "HIGH"], "shared_bytes": 32768} */

__device__ uchar4 inverted(uchar4 c) { return make_uchar4(255 - c.x, 255 - c.y, 255 - c.z, c.w); }

// Its shared memory leaves room for few blocks, and so for few threads unless the blocks are large.
__global__ void kernel(Image<const uchar4> in, Image<uchar4> out, Parameters p) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out.width || y >= out.height) return;
    out.row(y)[x] = inverted(in.row(y)[x]);
}
