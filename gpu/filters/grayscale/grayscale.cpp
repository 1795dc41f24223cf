#include "gpu/filters/grayscale/grayscale.h"

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/fusion/fusion.h"
#include "gpu/filters/grayscale/point.h"

namespace warpshop::filters::grayscale {
namespace {

void run_reference(const Job& job) {
    const auto weights = job.step.text("weights") == "rec709" ? std::array{2126, 7152, 722} : std::array{299, 587, 114};
    plain::fill(job, [&](int x, int y) {
        const plain::Color color = plain::read(job.input, x, y);
        const double gray = plain::luma(color, job.input.info.depth(), weights);
        return plain::Color{gray, gray, gray, color[plain::alpha]};
    });
}

ImageInfo output(const Step& /*step*/, const ImageInfo& input) { return as_gray_if_opaque(input); }

PointFormula formula(const Step& step, const ImageInfo& input) {
    return {LevelLuma{luma_of(step), input.depth() != Depth::f32}};
}

}  // namespace

Filter declare() {
    return {
        .id = "grayscale",
        .label = "Grayscale",
        .help = "Replaces colour by its brightness. An opaque picture becomes gray; any other keeps its alpha.",
        .group = Group::color,
        .keywords = "black and white monochrome greyscale desaturate",
        .parameters = {choice_parameter(
            "weights", "Weights",
            "The shares of red, green and blue: 0.299, 0.587 and 0.114, or 0.2126, 0.7152 and 0.0722.",
            {"rec601", "rec709"})},
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "Rows on all threads, with the weighted sums in vectors.", "grayscale/cpu.cpp"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned),
                              "Wide, coalesced loads and stores of several pixels a thread."),
                chunked_variant(WARPSHOP_KERNEL(run_chunked)),
                grid_stride_variant(WARPSHOP_KERNEL(run_grid_stride)),
                npp_variant(WARPSHOP_KERNEL(run_npp),
                            "NVIDIA's colour-to-gray conversion. Its float weights may round a level apart.",
                            one_level),
            },
        .output = output,
        .wants = [](const Step& /*step*/,
                    const ImageInfo& input) { return input.is_gray() ? Wants::own_colors : Wants::srgb; },
        .formula = formula,
    };
}

}  // namespace warpshop::filters::grayscale
