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
    /// Where the two curves are one power, a gain of light is this gain of the stored value.
    float stored_gains[3] = {};

    template <class Value, class Real = RealOf<Value>>
    WARPSHOP_HD Real operator()(int channel, const Value& value) const {
        const auto gain = (channel == 0 ? red : channel == 1 ? green : blue).as<Real>();
        const auto through_light = [&] {
            return to_stored(to_light(fraction_of(value), input_gamma) * gain, output_gamma);
        };
        // A kernel has an instruction for powers, and a vector has none.
        if constexpr (!IsScalar<Real>) {
            if (input_gamma == output_gamma && input_gamma != 0) return value * stored_gains[channel];
            if (input_gamma == output_gamma) {
                using Srgb = SrgbCurve<float>;
                const Real scaled = (value + Srgb::offset) * stored_gains[channel] - Srgb::offset;
                const auto is_dark = smaller_of(value, scaled) <= Srgb::last_stored;
                return any(is_dark) ? select(is_dark, through_light(), scaled) : scaled;
            }
        }
        return through_light();
    }
};

using Formulas = FormulaList<Tone>;

inline Tone tone_of(const Step& step, const ImageInfo& input) {
    const double stops = step.number("stops");
    const double warmth = step.number("temperature") / 2;
    const std::array exponents{stops + warmth, stops - step.number("tint") / 2, stops - warmth};
    const float gamma = input.colors.working_gamma();
    Tone tone{std::exp2(exponents[0]), std::exp2(exponents[1]), std::exp2(exponents[2]), gamma, gamma};
    for (size_t c = 0; c < exponents.size(); ++c)
        tone.stored_gains[c] =
            static_cast<float>(std::exp2(exponents[c] / (gamma == 0 ? SrgbCurve<double>::exponent : gamma)));
    return tone;
}

}  // namespace warpshop::filters::exposure
