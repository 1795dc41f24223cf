#include "gpu/filters/depth/depth.h"

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/fusion/fusion.h"

namespace warpshop::filters::depth {
namespace {

void run_reference(const Job& job) {
    plain::fill(job, [&](int x, int y) {
        plain::Color color = plain::read(job.input, x, y);
        for (double& level : color) level = level * job.output.info.full_scale() / job.input.info.full_scale();
        return color;
    });
}

ImageInfo output(const Step& step, const ImageInfo& input) {
    const Depth chosen = std::array{Depth::u16, Depth::u8, Depth::f32}[step.choice_index("bits")];
    return with_depth(input, chosen);
}

PointFormula formula(const Step& step, const ImageInfo& input) {
    return {fusion::Linear::between(input, output(step, input))};
}

Tolerance tolerance(const Step& /*step*/, const ImageInfo& input) {
    return {.levels = input.depth() == Depth::f32 ? 1 : 0};
}

}  // namespace

Filter declare() {
    return {
        .id = "depth",
        .label = "Bit Depth",
        .help = "Converts to another depth; every other filter keeps it. More bits keep later steps free of banding.",
        .group = Group::color,
        .keywords = "bits float convert",
        .parameters = {choice_parameter("bits", "Bits", "Bits a sample; 32 is floating point, which is never clipped.",
                                        {"16", "8", "32"})},
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(fusion::run_alone_on_cpu, "Rows on all threads, a vector of samples at a time."),
                tuned_variant(WARPSHOP_KERNEL(run_tuned),
                              "Wide, coalesced loads and stores of several pixels a thread."),
            },
        .output = output,
        .formula = formula,
        .tolerance = tolerance,
    };
}

}  // namespace warpshop::filters::depth
