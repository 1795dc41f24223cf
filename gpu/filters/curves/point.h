#pragma once

#include "gpu/core/point_formula.h"
#include "gpu/core/step.h"
#include "gpu/core/tone_point.h"

namespace warpshop::filters::curves {

enum class Channel { all, red, green, blue };

/// Maps a fraction of full scale through the monotone cubic.
struct Tone {
    /// The cubic from `x` to the next knot, in powers of the way there from 0 to 1. The last knot's is constant.
    struct Knot {
        TonePoint x;
        SplitDouble inverse_width;
        SplitDouble y;
        SplitDouble linear;
        SplitDouble square;
        SplitDouble cube;
        /// Makes a knot 30 words long, so that in shared memory each begins in another bank.
        double padding = 0;
    };
    static constexpr PointKind kind = PointKind::tone;
    static constexpr int most_knots = 16;

    /// The last is repeated to the end.
    Knot knots[most_knots];
    int count;
    /// The one channel that changes, or -1 for all.
    int only_channel;

    template <class Value, class Real = RealOf<Value>>
    WARPSHOP_HD Real operator()(int channel, const Value& value) const {
        const Real fraction = fraction_of(value);
        if (only_channel >= 0 && channel != only_channel) return fraction;
        const auto cubic = [&](const Knot& knot) {
            const Real past = knot.x.subtracted_from(value);
            const Real t =
                knot.inverse_width.as<Real>() == 0 ? 0 : select(past < 0, 0, past * knot.inverse_width.as<Real>());
            return knot.y.as<Real>() +
                   t * (knot.linear.as<Real>() + t * (knot.square.as<Real>() + t * knot.cube.as<Real>()));
        };
        const Real height = piecewise(
            fraction, knots, count, [](const Knot& knot) { return knot.x.as<Real>(); }, cubic);
        if (std::is_same_v<Value, WordLevel>) return height;
        const Real slope = select(fraction > 1, height, select(fraction < 0, 1 - height, 0));
        return select(slope == 0, height, height + slope * select(fraction > 1, fraction - 1, fraction));
    }
};

using Formulas = FormulaList<Tone>;

/// Of 2 to 16 points whose x rises, for all channels.
Tone tone_through(const Points& points);
Tone tone_of(const Step& step);

}  // namespace warpshop::filters::curves
