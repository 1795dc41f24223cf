/* {"variant": "mine", "of": "channels", "format": "rgba8",
    "block": 256, "blocks": 4096} */

using Result = uchar4;

// A choice arrives as its place in the list, and `on` is the first.
__device__ Result formula(uchar4 color, Parameters p) {
    return make_uchar4(p.red == 0 ? color.x : 0, p.green == 0 ? color.y : 0, p.blue == 0 ? color.z : 0, color.w);
}
