#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "gpu/core/serial.h"

namespace warpshop::filters::lut {

inline constexpr int longest_curve = 65536;
inline constexpr int largest_cube = 129;

struct Table {
    /// Entries along each axis; 0 where the file has no such table.
    int size = 0;
    /// The inputs of the first and the last entry.
    std::array<float, 3> low{0, 0, 0};
    std::array<float, 3> high{1, 1, 1};
    /// Red, green and blue of each. In a cube, red changes fastest.
    std::vector<float> entries = {};
    uint64_t serial = next_serial();
};

/// Where it has both, the curves come first.
struct Cube {
    Table curves;
    Table lattice;
};

/// Reads a .cube file, as Adobe specifies it or DaVinci Resolve writes it. Throws UsageError, naming the line.
Cube parse_cube(std::string_view text);

}  // namespace warpshop::filters::lut
