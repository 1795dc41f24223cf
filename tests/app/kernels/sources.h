#pragma once

#include <QByteArray>

namespace warpshop::test {

/// A variant `mine` of `invert`. `middle` stands on line 7, after the bounds check, and may change `x`, `y` and `c`.
inline QByteArray invert_variant(const QByteArray& middle = {}) {
    return R"(/* {"variant": "mine", "of": "invert", "format": "rgba8", "block": [32, 8]} */
__global__ void kernel(Image<const uchar4> in, Image<uchar4> out, Parameters p) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out.width || y >= out.height) return;
    uchar4 c = in.row(y)[x];
    )" + middle +
           R"(
    out.row(y)[x] = make_uchar4(255 - c.x, 255 - c.y, 255 - c.z, c.w);
}
)";
}

inline const QByteArray illegal_address = "if (x == 0) out.row(y)[int64_t(1) << 36] = c;";
inline const QByteArray write_past_the_end = "if (y == out.height - 1 && x == 0) out.row(y + 1)[0] = c;";
inline const QByteArray off_by_one = "if (x == out.width - 1) return;";
/// It ends by itself, after four seconds of a 2 GHz card.
inline const QByteArray slow_kernel =
    "if (x + y == 0) for (long long start = clock64(); clock64() - start < 8'000'000'000;) {}";

/// A filter `mine` with one parameter, `amount`. Its body stands on line 4.
inline QByteArray filter_with(const QByteArray& body) {
    return R"(/* {"filter": "mine",
    "parameters": [{"id": "amount", "type": "real", "default": 0.5, "min": 0, "max": 2}]} */
__device__ float4 pixel(Picture in, int x, int y, Parameters p) {
    )" + body +
           "\n}\n";
}

inline const QByteArray dimming =
    "float4 c = in.at(x, y); return make_float4(c.x * p.amount, c.y * p.amount, c.z * p.amount, c.w);";

}  // namespace warpshop::test
