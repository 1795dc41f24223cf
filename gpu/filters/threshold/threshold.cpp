#include "gpu/filters/threshold/point.h"

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/fusion/fusion.h"
#include "gpu/filters/grayscale/cpu.h"

namespace warpshop::filters::threshold {
namespace {

void run_reference(const Job& job) {
    const double level = job.step.number("level");
    const double full = job.input.info.full_scale();
    plain::fill(job, [&](int x, int y) {
        const plain::Color color = plain::read(job.input, x, y);
        const double result = plain::luma(color, job.input.info.depth()) / full >= level ? full : 0;
        return plain::Color{result, result, result, color[plain::alpha]};
    });
}

void run_cpu(const Job& job) {
    const Cut cut = cut_of(job.step, job.input.info);
    cpu::for_each_piece(job, [&job, cut](cpu::Piece piece) {
        cpu::PieceLevels levels;
        grayscale::read_luma(job.input, piece, {}, levels.data());
        for (int x = 0; x < piece.count; ++x) levels[x] = cut(levels[x]);
        grayscale::write_gray(levels.data(), job, piece);
    });
}

ImageInfo output(const Step& /*step*/, const ImageInfo& input) { return as_gray_if_opaque(input); }

PointFormula formula(const Step& step, const ImageInfo& input) { return {cut_of(step, input)}; }

float lowest_white(const Step& step, const ImageInfo& input) {
    const double level = step.number("level");
    if (input.depth() == Depth::f32) {
        const auto nearest = static_cast<float>(level);
        return nearest >= level ? nearest : std::nextafter(nearest, INFINITY);
    }
    // The product may round to either side of a whole level; the quotient decides.
    const double nearest = std::round(level * input.full_scale());
    return static_cast<float>(nearest / input.full_scale() >= level ? nearest : nearest + 1);
}

}  // namespace

Cut cut_of(const Step& step, const ImageInfo& input) {
    return {{{}, input.depth() != Depth::f32}, lowest_white(step, input), input.full_scale()};
}

Filter declare() {
    return {
        .id = "threshold",
        .label = "Threshold",
        .help = "Makes each pixel white if its brightness reaches the level, and black otherwise.",
        .group = Group::color,
        .keywords = "binary binarize segment",
        .parameters = {level_parameter("level", "Level",
                                       "The least brightness that turns white, as a fraction of full scale.", 0.5)},
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "Rows on all threads, a vector of samples at a time."),
                tuned_variant(WARPSHOP_KERNEL(run_tuned),
                              "Wide, coalesced loads and stores of several pixels a thread."),
            },
        .output = output,
        .wants = [](const Step& /*step*/,
                    const ImageInfo& input) { return input.is_gray() ? Wants::own_colors : Wants::luma; },
        .formula = formula,
    };
}

}  // namespace warpshop::filters::threshold
