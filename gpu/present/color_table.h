#pragma once

#include <array>
#include <optional>
#include <vector>

namespace warpshop {

/// Linear light beyond this, on either side of 0, is shown and converted as this.
inline constexpr float brightest_light = 16;

/// Maps a picture's colours to the monitor's. Gray is looked up as equal red, green and blue.
struct ColorTable {
    /// Points along each axis, at least 2.
    int size = 0;
    /// Red, green and blue from 0 to 1; the point (r, g, b) starts at 3 * ((b * size + g) * size + r).
    std::vector<float> rgb;
    /// For linear light, whose shadows would all fall into the first cell: a colour is first multiplied by this matrix,
    /// given by rows, and its square root is looked up.
    std::optional<std::array<float, 9>> from_linear = {};
};

}  // namespace warpshop
