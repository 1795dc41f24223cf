#include "gpu/filters/channels/channels.h"

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/fusion/fusion.h"

namespace warpshop::filters::channels {
namespace {

void run_reference(const Job& job) {
    const std::array on{job.step.text("red") == "on", job.step.text("green") == "on", job.step.text("blue") == "on"};
    plain::map_colors(job, [&](int channel, double c) { return on[channel] ? c : 0; });
}

PointFormula formula(const Step& step, const ImageInfo& /*input*/) {
    const auto factor = [&](const char* id) { return step.text(id) == "on" ? 1.F : 0.F; };
    return {fusion::Linear{{factor("red"), factor("green"), factor("blue")}}};
}

ImageInfo output(const Step& /*step*/, const ImageInfo& input) { return as_rgba(input); }

}  // namespace

Filter declare() {
    return {
        .id = "channels",
        .label = "Channels",
        .help = "Sets the channels that are off to 0. A gray picture becomes RGB.",
        .group = Group::color,
        .keywords = "red green blue",
        .parameters =
            {
                choice_parameter("red", "Red", "Keep the red channel.", {"on", "off"}),
                choice_parameter("green", "Green", "Keep the green channel.", {"on", "off"}),
                choice_parameter("blue", "Blue", "Keep the blue channel.", {"on", "off"}),
            },
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(fusion::run_alone_on_cpu, "Rows on all threads, a vector of samples at a time."),
                tuned_variant(WARPSHOP_KERNEL(run_tuned),
                              "Wide, coalesced loads and stores of several pixels a thread."),
                chunked_variant(WARPSHOP_KERNEL(run_chunked)),
                grid_stride_variant(WARPSHOP_KERNEL(run_grid_stride)),
                npp_variant(WARPSHOP_KERNEL(run_npp),
                            "NVIDIA's arithmetic with a constant for each channel, held to one level.", one_level),
            },
        .output = output,
        .formula = formula,
    };
}

}  // namespace warpshop::filters::channels
