#pragma once

#include <cmath>

#include "gpu/core/image_view.h"
#include "gpu/core/step.h"

namespace warpshop::filters::levels {

/// Maps a fraction of full scale. Give an integer level as a double quotient: a high gamma is so steep at `black`
/// that a float's rounding would show.
struct Tone {
    double black;
    double stretch;
    double exponent;

    template <class Real>
    WARPSHOP_HD Real operator()(int /*channel*/, Real fraction) const {
        const auto stretched = static_cast<Real>((fraction - black) * stretch);
        return stretched > 0 ? std::pow(stretched, static_cast<Real>(exponent)) : 0;
    }
};

inline Tone tone_of(const Step& step) {
    return {step.number("black"), 1 / (step.number("white") - step.number("black")), 1 / step.number("gamma")};
}

}  // namespace warpshop::filters::levels
