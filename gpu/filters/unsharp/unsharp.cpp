#include "gpu/filters/unsharp/unsharp.h"

#include <algorithm>

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/gaussian/gaussian.h"

namespace warpshop::filters::unsharp {
namespace {

void run_reference(const Job& job) {
    const double amount = job.step.number("amount");
    const double threshold = job.step.number("threshold") * job.input.info.full_scale();
    const plain::Blurred blurred = plain::gaussian_blurred(job, job.step.number("sigma"));
    plain::fill(job, [&](int x, int y) {
        plain::Color color = plain::read(job.input, x, y);
        const plain::Color smooth = blurred.at(x, y);
        for (int channel = 0; channel < plain::alpha; ++channel) {
            const double detail = color[channel] - smooth[channel];
            color[channel] += amount * std::copysign(std::max(std::abs(detail) - threshold, 0.0), detail);
        }
        return color;
    });
}

}  // namespace

Filter declare() {
    return {
        .id = "unsharp",
        .label = "Unsharp Mask",
        .help = "Sharpens by adding the difference between the picture and its Gaussian blur.",
        .group = Group::detail,
        .takes_scene_light = true,
        .can_round = true,
        .keywords = "sharpen crisp",
        .parameters =
            {
                real_parameter("sigma", "Sigma", "The size of the detail that is strengthened.", {1.5, 0.1, 200}, "px"),
                real_parameter("amount", "Amount", "How much of the difference is added.", {1, 0, 10}),
                real_parameter(
                    "threshold", "Threshold",
                    "The part of each difference that is ignored, as a fraction of full scale; it keeps noise down.",
                    {0, 0, 1}),
            },
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant([](const Job& job) { gaussian::run_and_round(job, run_cpu); },
                            "The Gaussian blur's strips, sharpened in vectors while they are still in the cache.",
                            "unsharp/cpu.cpp"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned), "The Gaussian blur's kernels, which sharpen as they store."),
            },
        .needs = gaussian::needs,
        .tolerance = one_level,
    };
}

}  // namespace warpshop::filters::unsharp
