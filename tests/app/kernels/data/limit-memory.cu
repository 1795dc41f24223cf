/* {"variant": "mine", "of": "invert", "pixels_per_thread": [4, 1]} */

// Wide loads, of which a row's last reaches into its padding.
__global__ void kernel(Image<const uchar4> in, Image<uchar4> out, Parameters p) {
    const int x = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out.width || y >= out.height) return;
    const uint4 four = *(const uint4*)(in.row(y) + x);
    const uint4 result = {four.x ^ 0xffffff, four.y ^ 0xffffff, four.z ^ 0xffffff, four.w ^ 0xffffff};
    uint* const target = (uint*)out.row(y) + x;
    if (x + 4 <= out.width) {
        *(uint4*)target = result;
        return;
    }
    target[0] = result.x;
    if (x + 1 < out.width) target[1] = result.y;
    if (x + 2 < out.width) target[2] = result.z;
}
