#pragma once

#include <cmath>

#include "gpu/core/lane.h"
#include "gpu/core/point_formula.h"

namespace warpshop::filters::vignette {

struct Falloff {
    static constexpr PointKind kind = PointKind::shade;
    /// From the picture's centre to that of its first pixel, in half pixels.
    float first_x;
    float first_y;
    /// Half a pixel, where the way from the centre to a corner is 1.
    float half_x;
    float half_y;
    float start;
    float softness;
    float exponent;

    template <class Real>
    WARPSHOP_HD Real operator()(const Real& x, float y) const {
        const Real across = (2 * x + first_x) * half_x;
        const float down = (2 * y + first_y) * half_y;
        const Real distance = square_root(rounded_product(across, across) + rounded_product(down, down));
        return power_of_two(exponent * smooth_rise(distance, start, softness));
    }
};

using Formulas = FormulaList<Falloff>;

}  // namespace warpshop::filters::vignette
