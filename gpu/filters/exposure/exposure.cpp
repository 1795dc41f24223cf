#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/exposure/point.h"
#include "gpu/filters/fusion/fusion.h"

namespace warpshop::filters::exposure {
namespace {

void run_reference(const Job& job) {
    const double warmth = std::pow(2, job.step.number("temperature") / 2);
    const std::array balance{warmth, 1 / std::pow(2, job.step.number("tint") / 2), 1 / warmth};
    const double gain = std::pow(2, job.step.number("stops"));
    const double gamma = job.input.info.colors.working_gamma();
    plain::map_colors(job, [&](int channel, double c) {
        if (gamma != 0) return c * std::pow(gain * balance[channel], 1 / gamma);
        const double linear = (c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4)) * gain * balance[channel];
        return linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
    });
}

PointFormula formula(const Step& step, const ImageInfo& input) { return {tone_of(step, input)}; }

ImageInfo output(const Step& step, const ImageInfo& input) {
    return step.number("temperature") == 0 && step.number("tint") == 0 ? input : as_rgba(input);
}

}  // namespace

Filter declare() {
    return {
        .id = "exposure",
        .label = "Exposure",
        .help = "Changes exposure and white balance in linear light, by the picture's tone curve.",
        .group = Group::light,
        .takes_scene_light = true,
        .keywords = "brightness brighten darken lighten white balance warmth",
        .parameters =
            {
                real_parameter("stops", "Stops", "Each stop doubles the light.", {0, -5, 5}, "EV"),
                real_parameter("temperature", "Temperature", "Warmer above 0, cooler below.", {0, -2, 2}),
                real_parameter("tint", "Tint", "Towards magenta above 0, towards green below.", {0, -2, 2}),
            },
        .variants = fusion::variants_of_formula(run_reference),
        .output = output,
        .formula = formula,
        .tolerance = one_level,
    };
}

}  // namespace warpshop::filters::exposure
