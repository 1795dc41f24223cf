#pragma once

#include "gpu/core/split_double.h"
#include "gpu/core/step.h"
#include "gpu/core/tone_curve.h"

namespace warpshop::filters::levels {

/// Maps a fraction of full scale. Give an integer level as a double quotient: a high gamma is so steep at `black`
/// that a float's rounding would show.
struct Tone {
    SplitDouble black;
    SplitDouble stretch;
    SplitDouble exponent;

    template <class Real>
    WARPSHOP_HD Real operator()(int /*channel*/, Real fraction) const {
        const Real stretched = black.subtracted_from(fraction) * stretch.as<Real>();
        return stretched > 0 ? power(stretched, exponent.as<Real>()) : 0;
    }
};

inline Tone tone_of(const Step& step) {
    return {step.number("black"), 1 / (step.number("white") - step.number("black")), 1 / step.number("gamma")};
}

}  // namespace warpshop::filters::levels
