#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace warpshop::filters::gaussian {

inline int radius_of(double sigma) { return static_cast<int>(std::ceil(3 * sigma)); }
inline int radius_of(const std::vector<float>& taps) { return static_cast<int>(taps.size()) - 1; }

/// The normalised weights at distances 0 to the radius. The bell ends at `reach`, which may cut the last one's pixel.
inline std::vector<float> taps_of(double sigma, double reach) {
    const auto bell = [&](int distance) {
        return std::exp(-0.5 * distance * distance / (sigma * sigma)) * std::min(reach + 0.5 - distance, 1.0);
    };
    const int radius = static_cast<int>(std::ceil(reach - 0.5));
    double total = 1;
    for (int distance = 1; distance <= radius; ++distance) total += 2 * bell(distance);
    std::vector<float> taps(radius + 1);
    for (int distance = 0; distance <= radius; ++distance) taps[distance] = static_cast<float>(bell(distance) / total);
    return taps;
}

inline std::vector<float> taps_of(double sigma) { return taps_of(sigma, radius_of(sigma) + 0.5); }

/// The taps follow a bell curve of that sigma, all but the last.
struct Bell {
    double sigma;
    std::vector<float> taps;
};

}  // namespace warpshop::filters::gaussian
