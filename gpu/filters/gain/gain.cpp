#include "gpu/filters/gain/gain.h"

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/fusion/fusion.h"

namespace warpshop::filters::gain {
namespace {

void run_reference(const Job& job) {
    const auto scale = static_cast<float>(job.step.number("scale"));
    plain::fill(job, [&](int x, int y) {
        plain::Color color = plain::read(job.input, x, y);
        for (int channel = 0; channel < plain::alpha; ++channel)
            color[channel] = static_cast<float>(color[channel]) * scale;
        return color;
    });
}

PointFormula formula(const Step& step, const ImageInfo& /*input*/) {
    return {fusion::Linear::times(static_cast<float>(step.number("scale")))};
}

}  // namespace

Filter declare() {
    return {
        .id = "gain",
        .label = "Gain",
        .help = "Multiplies the stored colour values by a factor.",
        .group = Group::light,
        .keywords = "multiply",
        .parameters = {real_parameter("scale", "Scale", "The factor: above 1 brightens, below 1 darkens.", {1, 0, 16})},
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(fusion::run_alone_on_cpu, "Rows on all threads, a vector of samples at a time."),
                tuned_variant(WARPSHOP_KERNEL(run_tuned),
                              "Wide, coalesced loads and stores of several pixels a thread."),
                chunked_variant(WARPSHOP_KERNEL(run_chunked)),
                grid_stride_variant(WARPSHOP_KERNEL(run_grid_stride)),
                npp_variant(WARPSHOP_KERNEL(run_npp), "NVIDIA's colour twist. It may round a level apart.", one_level),
            },
        .formula = formula,
    };
}

}  // namespace warpshop::filters::gain
