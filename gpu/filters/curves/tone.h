#pragma once

#include "gpu/filters/curves/curves.h"

namespace warpshop::filters::curves {

/// Maps a fraction of full scale through the monotone cubic.
struct Tone {
    /// The cubic from `x` to the next knot, in powers of the way there from 0 to 1. The last knot's is constant.
    struct Knot {
        double x;
        double inverse_width;
        double y;
        double linear;
        double square;
        double cube;
    };
    static constexpr int most_knots = 16;

    Knot knots[most_knots];
    int count;
    /// The one channel that changes, or -1 for all.
    int only_channel;

    template <class Real>
    WARPSHOP_HD Real operator()(int channel, Real fraction) const {
        if (only_channel >= 0 && channel != only_channel) return fraction;
        if (fraction <= knots[0].x) return static_cast<Real>(knots[0].y);
        if (fraction >= knots[count - 1].x) return static_cast<Real>(knots[count - 1].y);
        int index = 0;
        while (fraction >= knots[index + 1].x) ++index;
        const Knot& knot = knots[index];
        const double t = (fraction - knot.x) * knot.inverse_width;
        return static_cast<Real>(knot.y + t * (knot.linear + t * (knot.square + t * knot.cube)));
    }
};

/// Of 2 to 16 points whose x rises, for all channels.
Tone tone_through(const std::vector<CurvePoint>& points);
Tone tone_of(const Step& step);

}  // namespace warpshop::filters::curves
