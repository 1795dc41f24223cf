/* {"filter": "swirl", "label": "Swirl",
    "help": "Twists the middle of the picture.",
    "parameters": [{"id": "turns", "type": "real", "default": 0.5, "min": -3, "max": 3},
                   {"id": "reach", "type": "real", "default": 0.5, "min": 0.05, "max": 1}]} */

// A warp asks where each pixel comes from, not where it goes to. That way no pixel is left out.
__device__ float4 pixel(Picture in, int x, int y, Parameters p) {
    const float middle_x = (in.width - 1) / 2.f;
    const float middle_y = (in.height - 1) / 2.f;
    const float dx = x - middle_x;
    const float dy = y - middle_y;
    const float nearness = 1 - sqrtf(dx * dx + dy * dy) / (p.reach * min(in.width, in.height));
    if (nearness <= 0) return in.at(x, y);

    const float angle = 2 * float(M_PI) * p.turns * nearness * nearness;
    const float cosine = cosf(angle);
    const float sine = sinf(angle);
    return in.sample(middle_x + cosine * dx - sine * dy, middle_y + sine * dx + cosine * dy);
}
