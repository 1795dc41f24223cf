#pragma once

namespace warpshop {

/// Where a stored picture has the upright one's top left corner, and whether its rows are that one's columns.
struct Turn {
    bool from_right = false;
    bool from_bottom = false;
    bool swaps_axes = false;
};

}  // namespace warpshop
