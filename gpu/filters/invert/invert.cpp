#include "gpu/filters/invert/invert.h"

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/fusion/fusion.h"

namespace warpshop::filters::invert {
namespace {

void run_reference(const Job& job) {
    plain::map_colors(job, [](int /*channel*/, double c) { return 1 - c; });
}

PointFormula formula(const Step& /*step*/, const ImageInfo& input) {
    return {fusion::Linear{{-1, -1, -1}, input.full_scale()}};
}

}  // namespace

Filter declare() {
    return {
        .id = "invert",
        .label = "Invert",
        .help = "Makes a negative of the picture.",
        .group = Group::color,
        .keywords = "negative",
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(fusion::run_alone_on_cpu, "Rows on all threads, a vector of samples at a time."),
                tuned_variant(WARPSHOP_KERNEL(run_tuned),
                              "Wide, coalesced loads and stores of several pixels a thread."),
            },
        .formula = formula,
    };
}

}  // namespace warpshop::filters::invert
