/* {"filter": "kuwahara", "label": "Kuwahara",
    "help": "Flattens the picture into patches of paint, and keeps its edges.",
    "parameters": [{"id": "radius", "type": "integer", "default": 5, "min": 1, "max": 16, "unit": "px"}]} */

// Of the four squares that have the pixel as a corner, the calmest gives its mean. A square that holds an edge is
// never calm, so no edge is blurred.
__device__ float4 pixel(Picture in, int x, int y, Parameters p) {
    const float count = (p.radius + 1) * (p.radius + 1);
    float4 calmest = in.at(x, y);
    const float alpha = calmest.w;
    float least_variance = INFINITY;
    for (int square = 0; square < 4; ++square) {
        const int left = square % 2 == 0 ? x - p.radius : x;
        const int top = square < 2 ? y - p.radius : y;
        float4 sum = make_float4(0, 0, 0, 0);
        float4 squares = sum;
        for (int row = top; row <= top + p.radius; ++row) {
            for (int column = left; column <= left + p.radius; ++column) {
                const float4 color = in.at(column, row);
                sum += color;
                squares += color * color;
            }
        }
        const float4 mean = sum / count;
        const float4 variance = squares / count - mean * mean;
        if (variance.x + variance.y + variance.z < least_variance) {
            least_variance = variance.x + variance.y + variance.z;
            calmest = mean;
        }
    }
    return make_float4(calmest.x, calmest.y, calmest.z, alpha);
}
