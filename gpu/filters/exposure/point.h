#pragma once

#include "gpu/core/point_formula.h"
#include "gpu/core/step.h"
#include "gpu/core/tone_curve.h"
#include "gpu/core/tone_point.h"

namespace warpshop::filters::exposure {

/// Maps a fraction of full scale: out of one tone curve, times the channel's gain, and into another.
struct Tone {
    static constexpr PointKind kind = PointKind::tone;
    SplitDouble red;
    SplitDouble green;
    SplitDouble blue;
    float input_gamma;
    float output_gamma;

    template <class Value, class Real = RealOf<Value>>
    WARPSHOP_HD Real operator()(int channel, const Value& value) const {
        const auto gain = (channel == 0 ? red : channel == 1 ? green : blue).as<Real>();
        return to_stored(to_light(fraction_of(value), input_gamma) * gain, output_gamma);
    }
};

using Formulas = FormulaList<Tone>;

inline Tone tone_of(const Step& step, const ImageInfo& input) {
    const double stops = step.number("stops");
    const double warmth = step.number("temperature") / 2;
    return {std::exp2(stops + warmth), std::exp2(stops - step.number("tint") / 2), std::exp2(stops - warmth),
            input.colors.working_gamma(), input.colors.working_gamma()};
}

}  // namespace warpshop::filters::exposure
