#include "gpu/filters/flip/flip.h"

#include <algorithm>

#include "gpu/cpu/parallel.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"

namespace warpshop::filters::flip {
namespace {

void run_reference(const Job& job) {
    const ImageInfo& info = job.input.info;
    const bool horizontal = job.step.text("axis") == "horizontal";
    plain::fill(job, [&](int x, int y) {
        return horizontal ? plain::read(job.input, info.width - 1 - x, y)
                          : plain::read(job.input, x, info.height - 1 - y);
    });
}

void run_cpu(const Job& job) {
    const ImageInfo& info = job.input.info;
    if (job.step.choice<Axis>("axis") == Axis::vertical) {
        return cpu::for_each_row(
            job, [&](int y) { std::copy_n(job.input.row(info.height - 1 - y), info.row_bytes(), job.output.row(y)); });
    }
    cpu::for_each_row(job, [&](int y) {
        visit_pixel(info, [&]<class P>(P) {
            std::reverse_copy(job.input.row<P>(y), job.input.row<P>(y) + info.width, job.output.row<P>(y));
        });
    });
}

Warp warp(const Step& step, const ImageInfo& input) {
    return step.choice<Axis>("axis") == Axis::horizontal ? Affine::shift(input.width, 0) * Affine::scale(-1, 1)
                                                         : Affine::shift(0, input.height) * Affine::scale(1, -1);
}

}  // namespace

Filter declare() {
    return {
        .id = "flip",
        .label = "Flip",
        .help = "Mirrors the picture.",
        .group = Group::geometry,
        .takes_scene_light = true,
        .keywords = "mirror",
        .parameters = {choice_parameter("axis", "Axis", "horizontal swaps left and right, vertical top and bottom.",
                                        {"horizontal", "vertical"})},
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "Copies rows, reversed or in reverse order, on all threads."),
                tuned_variant(WARPSHOP_KERNEL(run_tuned), "A coalesced copy that reads in reverse."),
            },
        .warp = warp,
        .needs = moved_place,
    };
}

}  // namespace warpshop::filters::flip
