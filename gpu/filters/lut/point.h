#pragma once

#include <array>

#include "gpu/core/lane.h"
#include "gpu/core/point_formula.h"

namespace warpshop::filters::lut {

struct PlacedTable {
    LookUpTable table;
    int size;
    float low[3];
    float cells_a_unit[3];

    /// The entry at or below a value, and how far it is from there to the next.
    template <class Real>
    WARPSHOP_HD PairOf<Real> locate(int channel, const Real& value) const {
        const Real place = held_within((value - low[channel]) * cells_a_unit[channel], 0, static_cast<float>(size - 1));
        const Real cell = smaller_of(whole_part(place), static_cast<float>(size - 2));
        return {cell, place - cell};
    }

    template <class Real>
    WARPSHOP_HD void map_by_curves(Real* color) const {
        for (int c = 0; c < 3; ++c) {
            const PairOf<Real> at = locate(c, color[c]);
            const Real below = look_up(table.entries + c, 3 * at.first);
            color[c] = below + at.second * (look_up(table.entries + c + 3, 3 * at.first) - below);
        }
    }

    /// Tetrahedral interpolation: the way from a cell's dark corner to its bright one takes the axes in the order of
    /// their fractions.
    template <class Real>
    WARPSHOP_HD void map_by_lattice(Real* color) const {
        const PairOf<Real> red = locate(0, color[0]);
        const PairOf<Real> green = locate(1, color[1]);
        const PairOf<Real> blue = locate(2, color[2]);
        const Real& x = red.second;
        const Real& y = green.second;
        const Real& z = blue.second;
        const auto side = static_cast<float>(size);
        const float strides[] = {3, 3 * side, 3 * side * side};
        const Real dark = red.first * strides[0] + green.first * strides[1] + blue.first * strides[2];
        const Real bright = dark + (strides[0] + strides[1] + strides[2]);
        const Real second = dark + select(x >= y && x >= z, strides[0], select(y >= z, strides[1], strides[2]));
        const Real third = bright - select(z <= y && z <= x, strides[2], select(y <= x, strides[1], strides[0]));
        const Real most = larger_of(x, larger_of(y, z));
        const Real least = smaller_of(x, smaller_of(y, z));
        const Real middle = x + y + z - most - least;
        for (int c = 0; c < 3; ++c) {
            color[c] =
                (1 - most) * look_up(table.entries + c, dark) + (most - middle) * look_up(table.entries + c, second) +
                (middle - least) * look_up(table.entries + c, third) + least * look_up(table.entries + c, bright);
        }
    }
};

struct Recolor {
    static constexpr PointKind kind = PointKind::pixel;
    float full_scale;
    PlacedTable curves;
    PlacedTable lattice;

    std::array<LookUpTable*, 2> tables() { return {&curves.table, &lattice.table}; }

    template <class Real>
    WARPSHOP_HD void operator()(Real* levels) const {
        if (curves.size == 0 && lattice.size == 0) return;
        for (int c = 0; c < 3; ++c) levels[c] *= quick_quotient(1.F, full_scale);
        if (curves.size != 0) curves.map_by_curves(levels);
        if (lattice.size != 0) lattice.map_by_lattice(levels);
        for (int c = 0; c < 3; ++c) levels[c] *= full_scale;
    }
};

using Formulas = FormulaList<Recolor>;

}  // namespace warpshop::filters::lut
