#pragma once

#include <array>

#include "gpu/core/oklab.h"
#include "gpu/core/point_formula.h"

namespace warpshop::filters::grade {

inline constexpr std::array ranges{"shadows", "midtones", "highlights"};

struct Tint {
    static constexpr PointKind kind = PointKind::pixel;
    OklabMover mover;
    float balance = 0;
    /// For each of the ranges, the move of a colour whose lightness is 1.
    float moves[3][3] = {};

    template <class Real>
    WARPSHOP_HD void operator()(Real* levels) const {
        mover(levels, [this](const OklabOf<Real>& color) {
            const Real dark = 1 - smooth_rise(color.lightness + balance, 0.2F, 0.4F);
            const Real bright = smooth_rise(color.lightness + balance, 0.55F, 0.4F);
            const auto along = [&](int axis) {
                return color.lightness *
                       (dark * moves[0][axis] + (1 - dark - bright) * moves[1][axis] + bright * moves[2][axis]);
            };
            return OklabOf<Real>{along(0), along(1), along(2)};
        });
    }
};

using Formulas = FormulaList<Tint>;

}  // namespace warpshop::filters::grade
