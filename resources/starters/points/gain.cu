/* {"variant": "mine", "of": "gain", "format": "rgba8",
    "block": 256, "blocks": 4096} */

using Result = uchar4;

__device__ Result formula(uchar4 color, Parameters p) {
    const auto scaled = [&](uchar level) { return uchar(roundf(fminf(level * p.scale, 255))); };
    return make_uchar4(scaled(color.x), scaled(color.y), scaled(color.z), color.w);
}
