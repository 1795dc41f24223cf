#pragma once

#include "gpu/core/pixel.h"
#include "gpu/filters/remove/layout.h"

/// The passes that turn a mask's weights into the hole: the pixels to fill.
namespace warpshop::filters::remove {

/// Marks each square that holds more than zeros.
template <int Side>
struct MarkSquares {
    ImageView bytes;
    Plane<uint8_t> marks;

    WARPSHOP_HD void operator()(int column, int row) const {
        const int columns = std::min(Side + 0, bytes.info.width - column * Side);
        uint8_t found = 0;
        for (int y = row * Side; y < std::min((row + 1) * Side, bytes.info.height); ++y) {
            const uint8_t* const first = bytes.row<const uint8_t>(y) + column * Side;
            for (int x = 0; x < columns; ++x) found |= first[x];
        }
        marks.at(column, row) = found;
    }
};

struct GrownMask {
    ImageView weights;
    int margin;
    /// The tiles outside of which it has no pixel.
    Plane<const uint8_t> tiles;

    WARPSHOP_HD bool may_hold(Place place) const { return tiles.at(place.x / tile_side, place.y / tile_side) != 0; }
};

/// How far along its row each pixel is from one with weight, up to just beyond the margin.
struct MeasureGaps {
    GrownMask mask;
    Place corner;
    Plane<uint8_t> gaps;

    WARPSHOP_HD void operator()(int x, int y) const {
        const Place place = corner + Place{x, y};
        const auto has_weight = [&](int column) {
            return mask.weights.row<const uint8_t>(place.y)[clamp_index(column, mask.weights.info.width)] != 0;
        };
        int gap = mask.may_hold(place) ? 0 : mask.margin + 1;
        while (gap <= mask.margin && !has_weight(place.x - gap) && !has_weight(place.x + gap)) ++gap;
        gaps.at(x, y) = static_cast<uint8_t>(gap);
    }
};

struct MarkHole {
    GrownMask mask;
    Place corner;
    /// It has this many more rows above.
    Plane<uint8_t> gaps;
    int rows_above;
    Plane<uint8_t> hole;

    WARPSHOP_HD void operator()(int x, int y) const {
        bool is_near = false;
        if (mask.may_hold(corner + Place{x, y})) {
            for (int down = -mask.margin; down <= mask.margin && !is_near; ++down) {
                const int gap = gaps.at(x, clamp_index(y + rows_above + down, gaps.height));
                is_near = gap * gap + down * down <= mask.margin * (mask.margin + 1);
            }
        }
        hole.at(x, y) = is_near ? 1 : 0;
    }
};

}  // namespace warpshop::filters::remove
