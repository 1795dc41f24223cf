#include "gpu/filters/curves/point.h"

#include <algorithm>

namespace warpshop::filters::curves {
namespace {

struct Segment {
    double width;
    double slope;
};

/// A weighted harmonic mean, which cannot overshoot; flat at a peak or a valley.
double slope_between(Segment before, Segment after) {
    if (before.slope * after.slope <= 0) return 0;
    const double share = (before.width + 2 * after.width) / (3 * (before.width + after.width));
    return before.slope * after.slope / (share * after.slope + (1 - share) * before.slope);
}

/// That of the parabola through three points, held to what keeps the outer segment monotone.
double slope_at_end(Segment outer, Segment inner) {
    const double slope = outer.slope + (outer.slope - inner.slope) * outer.width / (outer.width + inner.width);
    return std::clamp(slope, std::min(3 * outer.slope, 0.0), std::max(3 * outer.slope, 0.0));
}

}  // namespace

Tone tone_through(const Points& points) {
    const int last = static_cast<int>(points.size()) - 1;
    const auto segment = [&](int index) {
        index = std::clamp(index, 0, last - 1);
        const double width = points[index + 1].x - points[index].x;
        return Segment{width, (points[index + 1].y - points[index].y) / width};
    };
    const auto slope_at = [&](int index) {
        if (index == 0) return slope_at_end(segment(0), segment(1));
        if (index == last) return slope_at_end(segment(last - 1), segment(last - 2));
        return slope_between(segment(index - 1), segment(index));
    };

    Tone tone{{}, last + 1, -1};
    for (int index = 0; index < last; ++index) {
        const double width = segment(index).width;
        const double rise = points[index + 1].y - points[index].y;
        const double start = slope_at(index) * width;
        const double end = slope_at(index + 1) * width;
        tone.knots[index] = {points[index].x,       1 / width, points[index].y, start, 3 * rise - 2 * start - end,
                             start + end - 2 * rise};
    }
    std::fill(tone.knots + last, std::end(tone.knots), Tone::Knot{points[last].x, 0, points[last].y, 0, 0, 0});
    return tone;
}

Tone tone_of(const Step& step) {
    Tone tone = tone_through(step.get<Points>("points"));
    tone.only_channel = step.choice_index("channel") - static_cast<int>(Channel::red);
    return tone;
}

}  // namespace warpshop::filters::curves
