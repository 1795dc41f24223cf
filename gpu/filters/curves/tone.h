#pragma once

#include "gpu/core/split_double.h"
#include "gpu/filters/curves/curves.h"

namespace warpshop::filters::curves {

/// Maps a fraction of full scale through the monotone cubic.
struct Tone {
    /// The cubic from `x` to the next knot, in powers of the way there from 0 to 1. The last knot's is constant.
    struct Knot {
        SplitDouble x;
        SplitDouble inverse_width;
        SplitDouble y;
        SplitDouble linear;
        SplitDouble square;
        SplitDouble cube;
    };
    static constexpr int most_knots = 16;

    Knot knots[most_knots];
    int count;
    /// The one channel that changes, or -1 for all.
    int only_channel;

    template <class Real>
    WARPSHOP_HD Real operator()(int channel, Real fraction) const {
        if (only_channel >= 0 && channel != only_channel) return fraction;
        const auto past = [&](int index) { return knots[index].x.subtracted_from(fraction); };
        if (past(0) <= 0) return knots[0].y.as<Real>();
        if (past(count - 1) >= 0) return knots[count - 1].y.as<Real>();
        int index = 0;
        while (past(index + 1) >= 0) ++index;
        const Knot& knot = knots[index];
        const Real t = past(index) * knot.inverse_width.as<Real>();
        return knot.y.as<Real>() +
               t * (knot.linear.as<Real>() + t * (knot.square.as<Real>() + t * knot.cube.as<Real>()));
    }
};

/// Of 2 to 16 points whose x rises, for all channels.
Tone tone_through(const std::vector<CurvePoint>& points);
Tone tone_of(const Step& step);

}  // namespace warpshop::filters::curves
