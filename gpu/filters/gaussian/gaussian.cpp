#include "gpu/filters/gaussian/gaussian.h"

#include <algorithm>
#include <utility>

#include "gpu/core/image.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/fusion/stages.h"
#include "gpu/filters/gaussian/taps.h"

namespace warpshop::filters::gaussian {
namespace {

void run_reference(const Job& job) {
    const plain::Blurred blurred = plain::gaussian_blurred(job, job.step.number("sigma"));
    plain::fill(job, [&](int x, int y) { return blurred.at(x, y); });
}

std::string npp_refusal(const Step& step, const ImageInfo& input) {
    // Seen with NPP 13.0.1: every fourth row is wrong.
    if (input.is_gray() && radius_of(step.number("sigma")) == 2) return "it gets five taps wrong on gray pictures";
    return step.number("sigma") > 16 ? "it takes no sigma above 16" : unless_opaque_8_bit(step, input);
}

}  // namespace

std::optional<Part> needs(const Step& step, const ImageInfo& input, const Rect& wanted) {
    const double sigma = step.number("sigma");
    const bool is_reduced = input.depth() == Depth::u8 && sigma > widest_at_full_size;
    const int cell = std::max(is_reduced ? cell_side : 0, input.depth() == Depth::f32 ? 0 : longest_cell(sigma));
    if (cell == 0) return with_margin(wanted, radius_of(sigma), input);
    // A part has the whole picture's cells. Reducing, blurring and enlarging each reach up to a cell and a half
    // farther.
    const Rect both = with_margin(wanted, radius_of(sigma) + 4 * cell, input).input.aligned(cell, cell);
    return Part{both, both};
}

void run_and_round(const Job& job, void (*run)(const Job&)) {
    if (job.output.info.depth() == job.input.info.depth()) return run(job);
    const Image floats(job.input.info);
    Job part = job;
    part.output = floats.view();
    run(part);
    part.input = std::exchange(part.output, job.output);
    fusion::run_on_cpu(part, {{std::nullopt, floats.info(), with_depth(floats.info(), job.output.info.depth())}});
}

Filter declare() {
    return {
        .id = "gaussian",
        .label = "Gaussian Blur",
        .help = "Blurs smoothly, with a bell curve of weights out to three times sigma.",
        .group = Group::detail,
        .takes_scene_light = true,
        .can_round = true,
        .keywords = "blur soften hide",
        .hiding = Hiding::blurs,
        .parameters = {real_parameter("sigma", "Sigma", "The width of the bell curve.", {2, 0.1, 200}, "px")},
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant([](const Job& job) { run_and_round(job, run_cpu); },
                            "Strips that fit the cache are blurred along both axes in vectors. Above sigma 8, a few "
                            "recursive filters stand for the taps, so that the cost stops growing.",
                            "gaussian/cpu.cpp"),
                tuned_variant(
                    WARPSHOP_KERNEL(run_tuned),
                    "Both axes in one kernel: on the tensor cores for 8-bit pictures, and from a ring of registers for "
                    "the others. A wide blur takes a pass each way, whose cost hardly grows with sigma, and for "
                    "integers it does so at a reduced size."),
                npp_variant(WARPSHOP_KERNEL(run_npp),
                            "NVIDIA's separable filter with the same taps. It rounds between the passes, so it is "
                            "within 2 levels.",
                            two_levels, npp_refusal),
            },
        .needs = needs,
        .tolerance = one_level,
        .for_arrays = {.run_packed = WARPSHOP_KERNEL(run_packed)},
    };
}

}  // namespace warpshop::filters::gaussian
