#pragma once

#include <cmath>
#include <vector>

namespace warpshop::filters::gaussian {

inline int radius_of(double sigma) { return static_cast<int>(std::ceil(3 * sigma)); }

/// The normalised weights at distances 0 to the radius.
inline std::vector<float> taps_of(double sigma) {
    const auto bell = [&](int distance) { return std::exp(-0.5 * distance * distance / (sigma * sigma)); };
    const int radius = radius_of(sigma);
    double total = 1;
    for (int distance = 1; distance <= radius; ++distance) total += 2 * bell(distance);
    std::vector<float> taps(radius + 1);
    for (int distance = 0; distance <= radius; ++distance) taps[distance] = static_cast<float>(bell(distance) / total);
    return taps;
}

}  // namespace warpshop::filters::gaussian
