#pragma once

#include <concepts>
#include <variant>

#include "gpu/filters/color/matrix.h"
#include "gpu/filters/curves/tone.h"
#include "gpu/filters/exposure/tone.h"
#include "gpu/filters/levels/tone.h"
#include "gpu/filters/threshold/threshold.h"

namespace warpshop::filters::fusion {

/// A level times its channel's factor, plus an offset, in float32. A factor of 0 clears an infinite level too.
struct Linear {
    float factors[3];
    float offset = 0;
    /// It divides by the factor instead.
    bool divides = false;

    static Linear times(float factor) { return {{factor, factor, factor}}; }
    /// From one depth to another.
    static Linear between(const ImageInfo& input, const ImageInfo& output) {
        const float from = input.full_scale();
        const float to = output.full_scale();
        // A quotient gives the float nearest to each level's fraction, which a product with the inverse would not.
        Linear linear = times(from > to ? from / to : to / from);
        linear.divides = from > to;
        return linear;
    }

    WARPSHOP_HD float operator()(int channel, float level) const {
        const float factor = factors[channel];
        return (divides ? level / factor : factor == 0 ? 0 : level * factor) + offset;
    }
};

/// Maps one channel's fraction of full scale, in the precision that it is given. Tones are slow enough to tabulate.
template <class Formula>
concept IsTone = std::same_as < std::invoke_result_t<Formula, int, double>,
double > ;

/// Gives one channel's level from those of red, green and blue, and a gray level from a gray one.
template <class Formula>
concept IsMixer = std::invocable<Formula, int, float, float, float>;

/// Every formula that a fused pass can run. One that is neither a tone nor a mixer maps one channel's level.
using AnyFormula = std::variant<  //
    Linear,                       //
    exposure::Tone,               //
    levels::Tone,                 //
    curves::Tone,                 //
    color::Matrix,                //
    color::Vibrant,               //
    grayscale::LevelLuma,         //
    threshold::Cut>;

}  // namespace warpshop::filters::fusion

namespace warpshop {

struct PointFormula {
    filters::fusion::AnyFormula any;
};

}  // namespace warpshop
