#include "gpu/filters/box/box.h"

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"

namespace warpshop::filters::box {
namespace {

void run_reference(const Job& job) {
    const int radius = job.step.integer("radius");
    if (radius == 0) return plain::fill(job, [&](int x, int y) { return plain::read(job.input, x, y); });
    for (int iteration = 0; iteration < job.step.integer("iterations"); ++iteration) {
        const Job pass{iteration == 0 ? job.input : job.output, job.output, job.step, nullptr, job.stop};
        const plain::Blurred blurred(pass, std::vector<double>(2 * radius + 1, 1), job.step.choice<Border>("border"));
        plain::fill(pass, [&](int x, int y) { return blurred.at(x, y); });
    }
}

/// `wrap` reads the far side, and sums of floats round by where their blocks begin.
std::optional<Part> needs(const Step& step, const ImageInfo& input, const Rect& wanted) {
    if (step.choice<Border>("border") == Border::wrap || input.depth() == Depth::f32) return std::nullopt;
    return with_margin(wanted, step.integer("radius") * step.integer("iterations"), input);
}

std::string naive_refusal(const Step& step, const ImageInfo& /*input*/) {
    return step.integer("radius") > 32 ? "above radius 32 it would trip a desktop's watchdog" : "";
}

std::string npp_refusal(const Step& step, const ImageInfo& input) {
    if (step.choice<Border>("border") != Border::clamp) return "it takes only the clamp border";
    if (step.integer("radius") > 64) return "above radius 64 it would trip a desktop's watchdog";
    if (input.pixels() > 100'000'000) return "its buffer is limited to 100 megapixels";
    return unless_opaque_8_bit(step, input);
}

Tolerance npp_tolerance(const Step& step, const ImageInfo& /*input*/) { return {.levels = step.integer("iterations")}; }

/// Floats are added in an order that follows the format.
bool keeps_planes_apart(const Step& /*step*/, const ImageInfo& input) { return input.depth() != Depth::f32; }

}  // namespace

Filter declare() {
    return {
        .id = "box",
        .label = "Box Blur",
        .help =
            "Replaces each pixel by the mean of the square around it. A large radius costs only a few times as much as "
            "a small one.",
        .group = Group::detail,
        .takes_scene_light = true,
        .keywords = "blur soften average",
        .hiding = Hiding::blurs,
        .parameters =
            {
                integer_parameter("radius", "Radius", "How far the square reaches from its centre.", {14, 0, 1000},
                                  "px"),
                integer_parameter("iterations", "Iterations",
                                  "How often the blur is applied; three come close to a Gaussian.", {1, 1, 32}),
                choice_parameter("border", "Border",
                                 "What lies beyond the picture: its edge, its mirror image or its far side.",
                                 {"clamp", "mirror", "wrap"}),
            },
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu,
                            "Bands of rows keep running column sums in vectors, and take differences of their prefix "
                            "sums along each row.",
                            "box/cpu.cpp"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned),
                              "Running sums down the columns and prefix sums along the rows, with no picture stored "
                              "between them."),
                textbook_variant(
                    "naive", WARPSHOP_KERNEL(run_naive),
                    "Each thread adds up its pixel's whole square, so the cost grows with the square of the radius.",
                    {.refusal = naive_refusal}),
                textbook_variant(
                    "separable", WARPSHOP_KERNEL(run_separable),
                    "One pass sums along rows and a second along columns, so the cost grows with the radius."),
                textbook_variant("rolling", WARPSHOP_KERNEL(run_rolling),
                                 "A thread a row, then a thread a column, adds the pixel that enters the window and "
                                 "subtracts the one that leaves.",
                                 {.takes_blocks = true}),
                npp_variant(WARPSHOP_KERNEL(run_npp),
                            "NVIDIA's box filter. It rounds its own way, by up to a level an iteration.", npp_tolerance,
                            npp_refusal),
            },
        .needs = needs,
        .for_arrays = {WARPSHOP_KERNEL(run_packed), keeps_planes_apart},
    };
}

}  // namespace warpshop::filters::box
