#pragma once

#include <cmath>

#include "gpu/core/split_double.h"
#include "gpu/core/step.h"

namespace warpshop::filters::exposure {

/// Maps a fraction of full scale: out of the sRGB curve, times the channel's gain, and back.
struct Tone {
    SplitDouble red;
    SplitDouble green;
    SplitDouble blue;

    template <class Real>
    WARPSHOP_HD Real operator()(int channel, Real fraction) const {
        const auto slope = static_cast<Real>(12.92);
        const auto offset = static_cast<Real>(0.055);
        const auto power = static_cast<Real>(2.4);
        Real light = fraction <= static_cast<Real>(0.04045) ? fraction / slope
                                                            : std::pow((fraction + offset) / (1 + offset), power);
        light *= (channel == 0 ? red : channel == 1 ? green : blue).as<Real>();
        return light <= static_cast<Real>(0.0031308) ? light * slope
                                                     : (1 + offset) * std::pow(light, 1 / power) - offset;
    }
};

inline Tone tone_of(const Step& step) {
    const double stops = step.number("stops");
    const double warmth = step.number("temperature") / 2;
    return {std::exp2(stops + warmth), std::exp2(stops - step.number("tint") / 2), std::exp2(stops - warmth)};
}

}  // namespace warpshop::filters::exposure
