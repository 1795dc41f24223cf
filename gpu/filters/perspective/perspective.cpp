#include "gpu/filters/perspective/perspective.h"

#include "gpu/filters/common/cpu_runner.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"

namespace warpshop::filters::perspective {
namespace {

Warp warp(const Step& step, const ImageInfo& input) { return Keystone::of(step).to_input(input); }

void run_reference(const Job& job) {
    const Warp to_input = warp(job.step, job.input.info);
    plain::fill(job, [&](int x, int y) { return plain::bicubic_sample(job.input, to_input({x + 0.5, y + 0.5})); });
}

void run_cpu(const Job& job) { run(CpuRunner(job), job); }

std::optional<Part> needs(const Step& step, const ImageInfo& input, const Rect& wanted) {
    constexpr int reach = 3;
    return Part{warp(step, input).bounds_of(wanted).grown(reach).within(input), wanted};
}

std::vector<Step> parts(const Step& step, const ImageInfo& /*input*/) {
    return Keystone::of(step) == Keystone() ? std::vector<Step>() : std::vector{step};
}

/// A float holds a place to a few ten-millionths of the picture's side.
Tolerance tolerance(const Step& /*step*/, const ImageInfo& input) {
    const double share = 2e-5 + 1e-6 * std::max(input.width, input.height);
    return {.levels = 1 + static_cast<int>(share * input.full_scale()), .of_floats = share};
}

}  // namespace

Filter declare() {
    constexpr Range either_way{0, -1, 1};
    return {
        .id = "perspective",
        .label = "Perspective",
        .help = "Sets leaning buildings upright. The picture keeps its size, and gets no blank corners.",
        .group = Group::geometry,
        .takes_scene_light = true,
        .keywords = "keystone upright transform converging verticals",
        .parameters =
            {
                real_parameter("vertical", "Vertical", "Below 0 widens the top, for a camera that looked up.",
                               either_way),
                real_parameter("horizontal", "Horizontal", "Below 0 enlarges the left side, and above 0 the right.",
                               either_way),
                real_parameter("shear", "Shear",
                               "Above 0 stretches the diagonal from the top left, to mend right angles.", either_way),
            },
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "The passes of `tuned`, in bands of rows on all threads.",
                            "perspective/perspective.h"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned), "A thread a pixel, which gathers 4 by 4 from the cache.",
                              "perspective/perspective.h"),
            },
        .warp = warp,
        .resamples = true,
        .parts = parts,
        .needs = needs,
        .tolerance = tolerance,
    };
}

}  // namespace warpshop::filters::perspective
