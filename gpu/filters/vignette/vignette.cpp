#include "gpu/filters/vignette/vignette.h"

#include "gpu/filters/common/cpu_runner.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/fusion/formula.h"

namespace warpshop::filters::vignette {
namespace {

void run_reference(const Job& job) {
    const ImageInfo& info = job.input.info;
    const double amount = job.step.number("amount") * exponent_scale(info);
    const double size = job.step.number("size");
    const double softness = job.step.number("softness");
    plain::fill(job, [&](int x, int y) {
        const double distance =
            std::hypot((x + 0.5) / info.width - 0.5, (y + 0.5) / info.height - 0.5) / std::sqrt(0.5);
        const double gain = std::pow(4, amount * plain::smoothstep(size - softness / 2, size + softness / 2, distance));
        const auto [red, green, blue, alpha] = plain::read(job.input, x, y);
        return plain::Color{red * gain, green * gain, blue * gain, alpha};
    });
}

void run_cpu(const Job& job) { run(CpuRunner(job), job); }

PointFormula formula(const Step& step, const ImageInfo& input) { return {falloff_of(step, input)}; }

}  // namespace

Falloff falloff_of(const Step& step, const ImageInfo& input) {
    const double softness = step.number("softness");
    return {static_cast<float>(1 - input.width),
            static_cast<float>(1 - input.height),
            static_cast<float>(std::sqrt(0.5) / input.width),
            static_cast<float>(std::sqrt(0.5) / input.height),
            static_cast<float>(step.number("size") - softness / 2),
            static_cast<float>(softness),
            static_cast<float>(2 * step.number("amount") * exponent_scale(input))};
}

Filter declare() {
    return {
        .id = "vignette",
        .label = "Vignette",
        .help = "Darkens or brightens the picture towards its corners.",
        .group = Group::light,
        .takes_scene_light = true,
        .keywords = "corners edges darken",
        .parameters =
            {
                real_parameter("amount", "Amount", "Below 0 darkens the corners, above 0 brightens them.",
                               {-0.3, -1, 1}),
                real_parameter("size", "Size", "Where half of the change is reached: 0 is the centre, and 1 a corner.",
                               {0.65, 0, 1}),
                real_parameter("softness", "Softness", "How wide the change is spread.", {0.7, 0.1, 1}),
            },
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "The passes of `tuned`, in bands of rows on all threads.", "vignette/vignette.h"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned), "A thread a pixel, with one coalesced load and store.",
                              "vignette/vignette.h"),
            },
        .formula = formula,
        .tolerance = one_level,
    };
}

}  // namespace warpshop::filters::vignette
