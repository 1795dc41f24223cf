#include <algorithm>

#include "gpu/core/error.h"
#include "gpu/filters/fusion/declare_tone.h"
#include "gpu/filters/levels/point.h"

namespace warpshop::filters::levels {
namespace {

ImageInfo output(const Step& step, const ImageInfo& input) {
    if (step.number("white") <= step.number("black")) {
        throw UsageError("levels: white (" + format_value(step.value("white")) + ") must be above black (" +
                         format_value(step.value("black")) + ")");
    }
    return input;
}

}  // namespace

Filter declare() {
    const auto plainly = [](const Step& step, double c) {
        const double black = step.number("black");
        return std::pow(std::max((c - black) / (step.number("white") - black), 0.0), 1 / step.number("gamma"));
    };
    const auto formula = [](const Step& step) { return tone_of(step); };
    Filter filter{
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
        .output = output,
    };
    return fusion::declare_tone(plainly, formula, std::move(filter));
}

}  // namespace warpshop::filters::levels
