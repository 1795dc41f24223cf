#pragma once

#include "gpu/core/point_formula.h"
#include "gpu/core/tone_curve.h"

namespace warpshop::filters::develop {

/// From the roots of the camera's colours, in floats, to the picture.
struct ToLight {
    static constexpr PointKind kind = PointKind::pixel;
    float lift;
    float per_limit[3];
    /// From the balance as shot to the wanted one.
    float factors[3];
    float matrix[3][3];

    template <class Real>
    WARPSHOP_HD void operator()(Real* levels) const {
        Real shot[3];
        Real colors[3];
        Real saturated[3];
        WARPSHOP_UNROLL
        for (int c = 0; c < 3; ++c) {
            const Real root = larger_of(levels[c], 0);
            shot[c] = root * root - lift;
            saturated[c] = smooth_rise(shot[c] * per_limit[c], 0.86F, 0.11F);
            colors[c] = shot[c] * factors[c];
        }
        // A saturated colour was at least as bright as the others suggest. Green goes by the white that asks less of
        // it.
        const Real brightest = larger_of(colors[0], larger_of(colors[1], colors[2]));
        const Real suggested = 0.5F * smaller_of(colors[0] + colors[2], shot[0] + shot[2]);
        colors[0] += saturated[0] * (brightest - colors[0]);
        colors[2] += saturated[2] * (brightest - colors[2]);
        colors[1] += saturated[1] * larger_of(suggested - colors[1], 0);
        // As the last colour nears saturation too, the pixel fades to gray.
        const Real blown =
            saturated[1] * smooth_rise(smaller_of(shot[0] * per_limit[0], shot[2] * per_limit[2]), 0.45F, 0.52F);
        WARPSHOP_UNROLL
        for (Real& color : colors) color += blown * (brightest - color);
        WARPSHOP_UNROLL
        for (int c = 0; c < 3; ++c) {
            const Real light = matrix[c][0] * colors[0] + matrix[c][1] * colors[1] + matrix[c][2] * colors[2];
            levels[c] = to_stored(light, 0);
        }
    }
};

using Formulas = FormulaList<ToLight>;

}  // namespace warpshop::filters::develop
