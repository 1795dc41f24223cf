#pragma once

#include <cstdint>

#include "gpu/core/image_view.h"

namespace warpshop::filters::remove {

/// A patch begins at every cell, so that four cover each pixel.
inline constexpr int cell_side = 4;
inline constexpr int patch_side = 2 * cell_side;

struct Place {
    int x = 0;
    int y = 0;

    WARPSHOP_HD Place operator+(Place other) const { return {x + other.x, y + other.y}; }
    WARPSHOP_HD Place operator-(Place other) const { return {x - other.x, y - other.y}; }
    WARPSHOP_HD bool operator==(Place other) const { return x == other.x && y == other.y; }
    /// Along the axes.
    WARPSHOP_HD int length() const { return (x < 0 ? -x : x) + (y < 0 ? -y : y); }
};

/// From a pixel to the one that it borrows from. One that stretches can follow a fence or a road into the distance.
struct Move {
    static constexpr int fraction_bits = 7;
    static constexpr int unit = 1 << fraction_bits;
    /// Both in 128ths: a place p goes to p + p * stretch + shift. With no stretch, the shift is whole pixels.
    Place shift = {};
    Place stretch = {};

    /// The one that takes the middle of the patch at `origin` so many pixels away.
    WARPSHOP_HD static Move of(Place origin, Place pixels, Place stretch = {}) {
        const Place middle = origin + Place{patch_side / 2, patch_side / 2};
        return {{pixels.x * unit - middle.x * stretch.x, pixels.y * unit - middle.y * stretch.y}, stretch};
    }
    WARPSHOP_HD bool stretches() const { return stretch.x != 0 || stretch.y != 0; }
    /// The same in a picture that is 2 to this power as wide.
    WARPSHOP_HD Move enlarged(int level) const { return {{shift.x * (1 << level), shift.y * (1 << level)}, stretch}; }
    /// How far a pixel's centre goes, in 128ths.
    WARPSHOP_HD Place way_of(Place pixel) const {
        return {pixel.x * stretch.x + stretch.x / 2 + shift.x, pixel.y * stretch.y + stretch.y / 2 + shift.y};
    }
    /// The nearest pixel there.
    WARPSHOP_HD Place operator()(Place pixel) const {
        const Place way = way_of(pixel);
        return pixel + Place{(way.x + unit / 2) >> fraction_bits, (way.y + unit / 2) >> fraction_bits};
    }
    WARPSHOP_HD bool operator==(const Move& other) const { return shift == other.shift && stretch == other.stretch; }
};

struct Match {
    Move move;
    int cost;
};
/// The cost of a move that cannot be had.
inline constexpr int no_match = INT32_MAX;

}  // namespace warpshop::filters::remove
