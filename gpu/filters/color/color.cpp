#include "gpu/filters/color/color.h"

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

/// Its saturate matrix.
plain::Color saturated(const plain::Color& color, double s) {
    const auto [r, g, b, a] = color;
    return {(0.213 + 0.787 * s) * r + (0.715 - 0.715 * s) * g + (0.072 - 0.072 * s) * b,
            (0.213 - 0.213 * s) * r + (0.715 + 0.285 * s) * g + (0.072 - 0.072 * s) * b,
            (0.213 - 0.213 * s) * r + (0.715 - 0.715 * s) * g + (0.072 + 0.928 * s) * b, a};
}

void run_reference(const Job& job) {
    const double hue = job.step.number("hue") / 180 * std::numbers::pi;
    const double saturation = job.step.number("saturation");
    const double contrast = job.step.number("contrast");
    const double middle = job.input.info.full_scale() / 2.0;
    plain::fill(job, [&](int x, int y) {
        plain::Color result =
            saturated(hue_rotated(plain::read(job.input, x, y), std::cos(hue), std::sin(hue)), saturation);
        for (int channel = 0; channel < plain::alpha; ++channel)
            result[channel] = (result[channel] - middle) * contrast + middle;
        return result;
    });
}

PointFormula formula(const Step& step, const ImageInfo& input) { return {matrix_of(step, input)}; }

}  // namespace

Filter declare() {
    return {
        .id = "color",
        .label = "Colour",
        .help = "Turns the hue, then changes the saturation, then the contrast.",
        .parameters =
            {
                real_parameter("hue", "Hue", "How far colours move round the colour wheel.", {0, -180, 180}, "°"),
                real_parameter("saturation", "Saturation", "0 is gray, 1 changes nothing, and more is more vivid.",
                               {1, 0, 4}),
                real_parameter("contrast", "Contrast", "The factor on each tone's distance from middle gray.",
                               {1, 0, 4}),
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
        .halo = pointwise,
        .tolerance = one_level,
    };
}

}  // namespace warpshop::filters::color
