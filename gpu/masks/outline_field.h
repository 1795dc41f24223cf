#pragma once

#include "gpu/core/pixel_map.h"
#include "gpu/core/selection.h"
#include "gpu/masks/fitting.h"

namespace warpshop::masks {

inline constexpr int outline_cells = outline_side * outline_side;

/// The weights of an outline that is to hide its object: 1 up to this many cells beyond it.
inline constexpr int solid_margin = 2;

/// The outline's cells, from -1 to 1. Throws UsageError if there is none.
std::vector<float> cells_of(const Fitting& fitting);
/// From the picture to the cells, whose centres are whole numbers.
PixelMap to_cells(const Fitting& fitting);

/// A value for each cell of an outline, as it lies on a picture.
struct CellField {
    const float* values;
    PixelMap to_cells;

    template <class Real>
    WARPSHOP_HD Real at(const Real& x, float y) const {
        constexpr float last = outline_side - 1;
        const PlaceOf<Real> place = to_cells.at(x, y);
        const Real across = held_within(place.x, 0, last);
        const Real down = held_within(place.y, 0, last);
        const Real column = smaller_of(whole_part(across), last - 1);
        const Real row = smaller_of(whole_part(down), last - 1);
        const Real index = row * outline_side + column;
        const auto along = [&](const float* line) {
            const Real left = look_up(line, index);
            return left + (across - column) * (look_up(line + 1, index) - left);
        };
        const Real upper = along(values);
        return upper + (down - row) * (along(values + outline_side) - upper);
    }
};

}  // namespace warpshop::masks
