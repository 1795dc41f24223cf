#include "gpu/filters/invert/invert.h"

#include "gpu/cpu/rows.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"

namespace warpshop::filters::invert {
namespace {

void run_reference(const Job& job) {
    plain::map_colors(job, [](int /*channel*/, double c) { return 1 - c; });
}

void run_cpu(const Job& job) {
    const float full = job.input.info.full_scale();
    cpu::map_linearly(job, {-1, -1, -1, 1}, {full, full, full, 0});
}

}  // namespace

Filter declare() {
    return {
        .id = "invert",
        .label = "Invert",
        .help = "Makes a negative of the picture.",
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "Rows on all threads, a vector of samples at a time."),
                tuned_variant(WARPSHOP_KERNEL(run_tuned),
                              "Wide, coalesced loads and stores of several pixels a thread."),
            },
        .halo = pointwise,
    };
}

}  // namespace warpshop::filters::invert
