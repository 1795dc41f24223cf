#pragma once

#include "gpu/core/point_formula.h"
#include "gpu/core/step.h"
#include "gpu/core/tone_curve.h"
#include "gpu/core/tone_point.h"

namespace warpshop::filters::levels {

/// Maps a fraction of full scale. Never give it an integer's as a float: a high gamma is so steep at `black` that
/// the rounding would show.
struct Tone {
    static constexpr PointKind kind = PointKind::tone;
    TonePoint black;
    SplitDouble stretch;
    SplitDouble exponent;

    template <class Value, class Real = RealOf<Value>>
    WARPSHOP_HD Real operator()(int /*channel*/, const Value& value) const {
        const Real stretched = black.subtracted_from(value) * stretch.as<Real>();
        return select(stretched > 0, power(stretched, exponent.as<Real>()), 0);
    }
};

using Formulas = FormulaList<Tone>;

inline Tone tone_of(const Step& step) {
    return {step.number("black"), 1 / (step.number("white") - step.number("black")), 1 / step.number("gamma")};
}

}  // namespace warpshop::filters::levels
