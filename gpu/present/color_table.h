#pragma once

#include <vector>

namespace warpshop {

/// Maps a picture's colours to the monitor's. Gray is looked up as equal red, green and blue.
struct ColorTable {
    /// Points along each axis, at least 2.
    int size = 0;
    /// Red, green and blue from 0 to 1; the point (r, g, b) starts at 3 * ((b * size + g) * size + r).
    std::vector<float> rgb;
};

}  // namespace warpshop
