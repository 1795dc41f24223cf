/* {"variant": "mine", "of": "grayscale", "format": "rgba8", "opaque": true,
    "block": 256, "blocks": 4096} */

using Result = uchar;

// A choice arrives as its place in the list, and `rec601` is the first. The weights are in ten-thousandths.
__device__ Result formula(uchar4 color, Parameters p) {
    const uint3 weights = p.weights == 0 ? make_uint3(2990, 5870, 1140) : make_uint3(2126, 7152, 722);
    return (weights.x * color.x + weights.y * color.y + weights.z * color.z + 5000) / 10000;
}
