/* {"filter": "halftone", "label": "Halftone",
    "help": "Prints the picture in dots of three inks.",
    "parameters": [{"id": "spacing", "type": "real", "default": 16, "min": 2, "max": 100, "unit": "px"}]} */

// How much paper shows at (x, y), under a grid of dots that is turned to the direction (cosine, sine).
// The darker the picture, the larger the dots.
__device__ float paper(float lightness, float x, float y, float cosine, float sine, float spacing) {
    const float along = (cosine * x + sine * y) / spacing;
    const float across = (cosine * y - sine * x) / spacing;
    const float dx = along - floorf(along) - 0.5f;
    const float dy = across - floorf(across) - 0.5f;
    const float dot_radius = sqrtf(fmaxf(1 - lightness, 0) / 2.6f);
    return __saturatef((sqrtf(dx * dx + dy * dy) - dot_radius) * spacing + 0.5f);
}

// The grids lie 30 degrees apart, which hides their interference best.
__device__ float4 pixel(Picture in, int x, int y, Parameters p) {
    const float4 color = in.at(x, y);
    return make_float4(paper(color.x, x, y, 0.9659f, 0.2588f, p.spacing),
                       paper(color.y, x, y, 0.2588f, 0.9659f, p.spacing),
                       paper(color.z, x, y, 0.7071f, 0.7071f, p.spacing), color.w);
}
