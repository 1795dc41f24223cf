#pragma once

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
    static constexpr int most_knots = 16;

    /// The last is repeated to the end.
    Knot knots[most_knots];
    int count;
    /// The one channel that changes, or -1 for all.
    int only_channel;

    template <class Value, class Real = RealOf<Value>>
    WARPSHOP_HD Real operator()(int channel, Value value) const {
        const Real fraction = fraction_of(value);
        if (only_channel >= 0 && channel != only_channel) return fraction;
        // A binary search, in which all threads of a warp take the same number of steps.
        const Knot* found = knots;
        for (int step = most_knots / 2; step > 0; step /= 2) {
            if (step < count && fraction >= found[step].x.template as<Real>()) found += step;
        }
        const Knot& knot = *found;
        const Real past = knot.x.subtracted_from(value);
        const Real t = past < 0 || knot.inverse_width.as<Real>() == 0 ? 0 : past * knot.inverse_width.as<Real>();
        const Real height =
            knot.y.as<Real>() + t * (knot.linear.as<Real>() + t * (knot.square.as<Real>() + t * knot.cube.as<Real>()));
        if (std::is_same_v<Value, WordLevel>) return height;
        const Real slope = fraction > 1 ? height : fraction < 0 ? 1 - height : 0;
        return slope == 0 ? height : height + slope * (fraction > 1 ? fraction - 1 : fraction);
    }
};

/// Of 2 to 16 points whose x rises, for all channels.
Tone tone_through(const std::vector<CurvePoint>& points);
Tone tone_of(const Step& step);

}  // namespace warpshop::filters::curves
