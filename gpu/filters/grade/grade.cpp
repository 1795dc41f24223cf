#include <algorithm>

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/fusion/fusion.h"

namespace warpshop::filters::grade {
namespace {

/// In Oklab, towards the colour that a colour wheel shows at the range's hue.
Triple move_of(const Step& step, const std::string& range) {
    const auto channel = [sixths = step.number(range + "_hue") / 60](double own) {
        return std::clamp(2 - std::abs(std::remainder(sixths - own, 6)), 0.0, 1.0);
    };
    const auto [lightness, a, b] = oklab_of({channel(0), channel(2), channel(4)});
    const double reach = 0.14 * step.number(range + "_saturation") / std::hypot(a, b);
    return {0.15 * step.number(range + "_luminance"), reach * a, reach * b};
}

void run_reference(const Job& job) {
    const std::array moves{move_of(job.step, ranges[0]), move_of(job.step, ranges[1]), move_of(job.step, ranges[2])};
    const double balance = job.step.number("balance") / 4;
    plain::map_oklab(job, [&](const OklabOf<double>& color) {
        const double dark = 1 - plain::smoothstep(0.2, 0.6, color.lightness + balance);
        const double bright = plain::smoothstep(0.55, 0.95, color.lightness + balance);
        const Triple shares{dark, 1 - dark - bright, bright};
        OklabOf<double> moved = color;
        for (size_t range = 0; range < shares.size(); ++range) {
            const auto [lightness, a, b] = moves.at(range);
            const double weight = shares.at(range) * color.lightness;
            moved = {moved.lightness + weight * lightness, moved.a + weight * a, moved.b + weight * b};
        }
        return moved;
    });
}

PointFormula formula(const Step& step, const ImageInfo& input) {
    Tint tint{{step.colors_of(input), input.full_scale()}, static_cast<float>(step.number("balance") / 4)};
    for (size_t range = 0; range < ranges.size(); ++range) {
        std::ranges::transform(move_of(step, ranges.at(range)), tint.moves[range],
                               [](double value) { return static_cast<float>(value); });
    }
    return {tint};
}

std::vector<Parameter> parameters() {
    std::vector<Parameter> list;
    for (const std::string range : ranges) {
        const auto add = [&](const std::string& aspect, const char* help, Range values, const char* unit) {
            const std::string label = static_cast<char>(std::toupper(range[0])) + range.substr(1) + ' ' + aspect;
            list.push_back(real_parameter((range + '_' + aspect).c_str(), label.c_str(), help, values, unit));
        };
        add("hue", "The tint: 0 is red, 120 green and 240 blue.", {0, 0, 360}, "°");
        add("saturation", "How strong the tint is.", {0, 0, 1}, "");
        add("luminance", "Darker below 0, and brighter above.", {0, -1, 1}, "");
    }
    list.push_back(real_parameter("balance", "Balance", "Above 0 more tones count as highlights.", {0, -1, 1}));
    return list;
}

}  // namespace

Filter declare() {
    return {
        .id = "grade",
        .label = "Colour Grading",
        .help = "Tints the shadows, the middle tones and the highlights, each on its own.",
        .group = Group::color,
        .keywords = "split toning wheels color sepia teal",
        .parameters = parameters(),
        .variants = fusion::variants_of_pixel_formula(run_reference, "grade/point.h"),
        .output = [](const Step& /*step*/, const ImageInfo& input) { return as_rgba(input); },
        .formula = formula,
        .tolerance = through_oklab,
    };
}

}  // namespace warpshop::filters::grade
