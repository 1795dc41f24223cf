#include <algorithm>

#include "gpu/core/error.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/fusion/fusion.h"
#include "gpu/filters/levels/point.h"

namespace warpshop::filters::levels {
namespace {

void run_reference(const Job& job) {
    const double black = job.step.number("black");
    const double white = job.step.number("white");
    const double gamma = job.step.number("gamma");
    plain::map_colors(job, [&](int /*channel*/, double c) {
        return std::pow(std::max((c - black) / (white - black), 0.0), 1 / gamma);
    });
}

PointFormula formula(const Step& step, const ImageInfo& /*input*/) { return {tone_of(step)}; }

ImageInfo output(const Step& step, const ImageInfo& input) {
    if (step.number("white") <= step.number("black")) {
        throw UsageError("levels: white (" + format_value(step.value("white")) + ") must be above black (" +
                         format_value(step.value("black")) + ")");
    }
    return input;
}

}  // namespace

Filter declare() {
    return {
        .id = "levels",
        .label = "Levels",
        .help = "Stretches the tones between a black and a white point, and bends the middle ones.",
        .group = Group::light,
        .keywords = "contrast brightness auto stretch",
        .parameters =
            {
                level_parameter("black", "Black", "The tone that becomes black, as a fraction of full scale.", 0),
                level_parameter("white", "White", "The tone that becomes white; it must be above black.", 1),
                real_parameter("gamma", "Gamma", "Above 1 brightens the middle tones, below 1 darkens them.",
                               {1, 0.1, 10}),
            },
        .variants = fusion::variants_of_formula(run_reference),
        .output = output,
        .formula = formula,
        .tolerance = one_level,
    };
}

}  // namespace warpshop::filters::levels
