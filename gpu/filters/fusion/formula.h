#pragma once

#include <variant>

#include "gpu/core/color_conversion.h"
#include "gpu/core/point_formula.h"
// Made by CMake from the filters' folders.
#include "point_formulas.h"

namespace warpshop::filters::fusion {

/// A level times its channel's factor, plus an offset, in float32. A factor of 0 clears an infinite level too.
struct Linear {
    static constexpr PointKind kind = PointKind::level;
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

    template <class Real>
    WARPSHOP_HD Real operator()(int channel, const Real& level) const {
        const float factor = factors[channel];
        return (divides ? level / factor : factor == 0 ? 0 : level * factor) + offset;
    }
};

struct Rematrix {
    static constexpr PointKind kind = PointKind::mixer;
    PrimariesChange change;

    template <class Real>
    WARPSHOP_HD Real operator()(int channel, const Real& red, const Real& green, const Real& blue) const {
        return change(channel, red, green, blue);
    }
    template <class Real>
    WARPSHOP_HD Real operator()(const Real& gray) const {
        return gray;
    }
};

template <class Formula>
concept IsTone = Formula::kind == PointKind::tone;
template <class Formula>
concept IsMixer = Formula::kind == PointKind::mixer;
template <class Formula>
concept TakesPixels = Formula::kind == PointKind::pixel;
template <class Formula>
concept Shades = Formula::kind == PointKind::shade;
/// Each channel's result depends on that channel alone, so it can be tabulated.
template <class Formula>
concept IsPerChannel = Formula::kind == PointKind::tone || Formula::kind == PointKind::level;

template <class... First>
std::variant<First...> one_of(FormulaList<First...> /*all*/) {
    return {};
}
template <class... First, class... Second, class... Lists>
auto one_of(FormulaList<First...> /*first*/, FormulaList<Second...> /*second*/, Lists... more) {
    return one_of(FormulaList<First..., Second...>(), more...);
}

/// Every formula that a fused pass can run.
using AnyFormula = decltype(one_of(FormulaList<Linear, Rematrix>(), WARPSHOP_POINT_FORMULAS));

}  // namespace warpshop::filters::fusion

namespace warpshop {

struct PointFormula {
    filters::fusion::AnyFormula any;
};

}  // namespace warpshop
