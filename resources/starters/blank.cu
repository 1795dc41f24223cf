/* {"filter": "mine", "label": "My Filter",
    "help": "Tints the picture, as a start.",
    "parameters": [{"id": "amount", "type": "real", "default": 0.5, "min": 0, "max": 1}]} */

// Gives the colour of the pixel at (x, y): red, green, blue and alpha in .x, .y, .z and .w, from 0 to 1.
// in.at(x, y) reads a pixel, in.sample(x, y) reads between pixels, and in.width and in.height give the size.
// Each parameter above becomes a slider, and a member of p.
__device__ float4 pixel(Picture in, int x, int y, Parameters p) {
    const float4 color = in.at(x, y);
    const float across = (x + 0.5f) / in.width;
    const float4 tint = make_float4(across, 0.4f, 1 - across, color.w);
    return color + p.amount * (tint - color);
}
