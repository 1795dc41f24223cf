/* {"variant": "mine", "of": "develop", "format": "gray16", "own_formula": true,
    "block": [32, 8]} */

// A colour that a site lacks is the mean of its neighbours that have it. That leaves zippers and false colour along
// every edge: look at 200%, and then try mixing along an edge only.
__global__ void kernel(Image<const ushort> in, Image<float4> out, Parameters p) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= out.width || row >= out.height) return;

    const int x = column + p.sensor.left;
    const int y = row + p.sensor.top;
    const auto color_at = [&](int i, int j) { return p.sensor.pattern[j % 6][i % 6]; };
    const auto plane = [&](int color) {
        const int reach = color_at(x, y) == color ? 0 : 1;
        float sum = 0, count = 0;
        for (int j = max(y - reach, 0); j <= min(y + reach, in.height - 1); ++j) {
            for (int i = max(x - reach, 0); i <= min(x + reach, in.width - 1); ++i) {
                if (color_at(i, j) == color) sum += in.row(j)[i] - p.sensor.black, ++count;
            }
        }
        // The later passes take the square roots of balanced colours.
        const float balanced = fminf(sum / fmaxf(count, 1) * p.sensor.factors[color], p.sensor.limits[color]);
        return sqrtf(fmaxf(balanced + p.sensor.lift, 0));
    };
    out.row(row)[column] = make_float4(plane(0), plane(1), plane(2), 1);
}
