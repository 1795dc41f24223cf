/* {"variant": "mine", "of": "rotate", "format": "rgba8", "opaque": true,
    "only": {"interpolation": "bilinear", "border": "clamp"},
    "texture": "linear", "block": [32, 8]} */

// One fetch a pixel: the texture unit mixes the four neighbours, with weights of 8 bits, and clamps at the border.
// Its places and its samples both run from 0 to 1.
__global__ void kernel(Image<const uchar4> in, Image<uchar4> out, Parameters p) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out.width || y >= out.height) return;

    float sine, cosine;
    sincospif(p.angle / 180, &sine, &cosine);
    const float dx = x - (out.width - 1) / 2.f;
    const float dy = y - (out.height - 1) / 2.f;
    const float across = 0.5f + (cosine * dx - sine * dy) / in.width;
    const float down = 0.5f + (sine * dx + cosine * dy) / in.height;
    const float4 color = tex2D<float4>(in.texture, across, down) * 255 + 0.5f;
    out.row(y)[x] = make_uchar4(color.x, color.y, color.z, 255);
}
