#include "gpu/filters/color/color.h"

#include <algorithm>
#include <numbers>

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/fusion/fusion.h"

namespace warpshop::filters::color {
namespace {

/// The hueRotate matrix of W3C Filter Effects.
plain::Color hue_rotated(const plain::Color& color, double c, double s) {
    const auto [r, g, b, a] = color;
    return {
        (0.213 + 0.787 * c - 0.213 * s) * r + (0.715 - 0.715 * c - 0.715 * s) * g + (0.072 - 0.072 * c + 0.928 * s) * b,
        (0.213 - 0.213 * c + 0.143 * s) * r + (0.715 + 0.285 * c + 0.140 * s) * g + (0.072 - 0.072 * c - 0.283 * s) * b,
        (0.213 - 0.213 * c - 0.787 * s) * r + (0.715 - 0.715 * c + 0.715 * s) * g + (0.072 + 0.928 * c + 0.072 * s) * b,
        a};
}

double weighted(const plain::Color& color, const Triple& weights) {
    return weights[0] * color[0] + weights[1] * color[1] + weights[2] * color[2];
}

/// Its saturate matrix, for any weights of luma.
plain::Color saturated(plain::Color color, double saturation, const Triple& weights) {
    const double gray = weighted(color, weights);
    for (int c = 0; c < 3; ++c) color[c] = gray + saturation * (color[c] - gray);
    return color;
}

plain::Color vibrant(const plain::Color& color, double vibrance, double full, const Triple& weights) {
    if (vibrance == 0) return color;
    const auto [least, most] = std::minmax({color[0], color[1], color[2]});
    const double dullness = std::max(1 - (most - least) / (std::max(most, 0.0) + full / 10), 0.0);
    return saturated(color, 1 + vibrance * dullness * dullness, weights);
}

void run_reference(const Job& job) {
    const double vibrance = job.step.number("vibrance");
    const double hue = job.step.number("hue") / 180 * std::numbers::pi;
    const double saturation = job.step.number("saturation");
    const double contrast = job.step.number("contrast");
    const double middle = job.input.info.full_scale() / 2.0;
    const Triple weights = luma_of(job.step, job.input.info);
    plain::fill(job, [&](int x, int y) {
        const plain::Color vivid =
            vibrant(plain::read(job.input, x, y), vibrance, job.input.info.full_scale(), weights);
        plain::Color turned = hue_rotated(vivid, std::cos(hue), std::sin(hue));
        const double lost = weighted(vivid, weights) - weighted(turned, weights) -
                            (weighted(vivid, srgb_luma) - weighted(turned, srgb_luma));
        for (int c = 0; c < 3; ++c) turned[c] += lost;
        plain::Color result = saturated(turned, saturation, weights);
        for (int channel = 0; channel < plain::alpha; ++channel)
            result[channel] = (result[channel] - middle) * contrast + middle;
        return result;
    });
}

PointFormula formula(const Step& step, const ImageInfo& input) {
    if (step.number("vibrance") == 0) return {matrix_of(step, input)};
    return {vibrant_of(step, input)};
}

}  // namespace

Filter declare() {
    return {
        .id = "color",
        .label = "Colour",
        .help = "Changes the vibrance, the hue, the saturation and the contrast, in that order.",
        .group = Group::color,
        .takes_scene_light = true,
        .keywords = "color vivid",
        .parameters =
            {
                real_parameter("hue", "Hue", "How far colours move round the colour wheel.", {0, -180, 180}, "°"),
                real_parameter("saturation", "Saturation", "0 is gray, 1 changes nothing, and more is more vivid.",
                               {1, 0, 4}),
                real_parameter("contrast", "Contrast", "The factor on each tone's distance from middle gray.",
                               {1, 0, 4}),
                real_parameter("vibrance", "Vibrance", "Saturation that acts most on dull colours.", {0, -1, 1}),
            },
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(fusion::run_alone_on_cpu,
                            "All three changes as one matrix, on all threads and several pixels to a vector.",
                            "fusion/cpu.cpp"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned),
                              "All three changes as one matrix, between wide, coalesced loads and stores."),
            },
        .formula = formula,
        .tolerance = one_level,
    };
}

}  // namespace warpshop::filters::color
