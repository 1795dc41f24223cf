#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/curves/point.h"
#include "gpu/filters/fusion/fusion.h"

namespace warpshop::filters::curves {
namespace {

/// Fritsch and Butland's slopes, with the three-point rule at the ends.
std::vector<double> pchip_slopes(const Points& points) {
    std::vector<double> h;
    std::vector<double> m;
    for (size_t k = 0; k + 1 < points.size(); ++k) {
        h.push_back(points[k + 1].x - points[k].x);
        m.push_back((points[k + 1].y - points[k].y) / h[k]);
    }
    if (m.size() == 1) return {m[0], m[0]};
    const auto at_end = [&](size_t outer, size_t inner) {
        const double d = ((2 * h[outer] + h[inner]) * m[outer] - h[outer] * m[inner]) / (h[outer] + h[inner]);
        if (d * m[outer] <= 0) return 0.0;
        return m[outer] * m[inner] < 0 && std::abs(d) > 3 * std::abs(m[outer]) ? 3 * m[outer] : d;
    };
    std::vector<double> slopes{at_end(0, 1)};
    for (size_t k = 1; k < m.size(); ++k) {
        const double w1 = 2 * h[k] + h[k - 1];
        const double w2 = h[k] + 2 * h[k - 1];
        slopes.push_back(m[k - 1] * m[k] > 0 ? (w1 + w2) / (w1 / m[k - 1] + w2 / m[k]) : 0);
    }
    slopes.push_back(at_end(m.size() - 1, m.size() - 2));
    return slopes;
}

void run_reference(const Job& job) {
    const Points points = job.step.get<Points>("points");
    const std::vector<double> slopes = pchip_slopes(points);
    const auto chosen = job.step.choice<Channel>("channel");
    plain::map_colors(job, [&](int channel, double c) {
        if (chosen != Channel::all && chosen != std::array{Channel::red, Channel::green, Channel::blue}[channel])
            return c;
        if (c < 0) return points.front().y == 1 ? 1 : points.front().y + (1 - points.front().y) * c;
        if (c > 1) return points.back().y == 0 ? 0 : points.back().y * c;
        if (c <= points.front().x) return points.front().y;
        for (size_t k = 0; k + 1 < points.size(); ++k) {
            if (c > points[k + 1].x) continue;
            const double h = points[k + 1].x - points[k].x;
            const double t = (c - points[k].x) / h;
            return (1 - t) * (1 - t) * ((1 + 2 * t) * points[k].y + t * h * slopes[k]) +
                   t * t * ((3 - 2 * t) * points[k + 1].y - (1 - t) * h * slopes[k + 1]);
        }
        return points.back().y;
    });
}

PointFormula formula(const Step& step, const ImageInfo& /*input*/) { return {tone_of(step)}; }

ImageInfo output(const Step& step, const ImageInfo& input) {
    return step.choice<Channel>("channel") == Channel::all ? input : as_rgba(input);
}

}  // namespace

Filter declare() {
    return {
        .id = "curves",
        .label = "Curves",
        .help = "Maps the tones through a smooth curve (PCHIP) that never overshoots its points.",
        .group = Group::light,
        .keywords = "contrast brightness",
        .parameters =
            {
                {"points", "Points", "Pairs of a tone and what it becomes, as fractions of full scale.",
                 ParameterType::points, Points{{0, 0}, {1, 1}}},
                choice_parameter("channel", "Channel", "Which channels the curve changes.",
                                 {"all", "red", "green", "blue"}),
            },
        .variants = fusion::variants_of_formula(run_reference),
        .output = output,
        .formula = formula,
        .tolerance = one_level,
    };
}

}  // namespace warpshop::filters::curves
