#include "gpu/filters/crop/crop.h"

#include <algorithm>
#include <cstring>

#include "gpu/core/error.h"
#include "gpu/cpu/parallel.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"

namespace warpshop::filters::crop {
namespace {

void run_reference(const Job& job) {
    const int left = job.step.integer("x");
    const int top = job.step.integer("y");
    plain::fill(job, [&](int x, int y) { return plain::read(job.input, left + x, top + y); });
}

void run_cpu(const Job& job) {
    if (job.part) return cpu::copy_input(job);
    const Rectangle kept = rectangle_of(job.step, job.input.info);
    const size_t offset = static_cast<size_t>(kept.x) * job.input.info.pixel_bytes();
    cpu::for_each_row(job, [&](int y) {
        std::memcpy(job.output.row(y), job.input.row(kept.y + y) + offset, job.output.info.row_bytes());
    });
}

ImageInfo output(const Step& step, const ImageInfo& input) {
    const Rectangle kept = rectangle_of(step, input);
    return {kept.width, kept.height, input.format, input.has_alpha};
}

Warp warp(const Step& step, const ImageInfo& input) {
    const Rectangle kept = rectangle_of(step, input);
    return Affine::shift(kept.x, kept.y);
}

}  // namespace

Rectangle rectangle_of(const Step& step, const ImageInfo& input) {
    const int x = step.integer("x");
    const int y = step.integer("y");
    if (x >= input.width || y >= input.height) {
        throw UsageError("crop: nothing is left, as x=" + std::to_string(x) + ", y=" + std::to_string(y) +
                         " lies outside the " + std::to_string(input.width) + "x" + std::to_string(input.height) +
                         " picture");
    }
    const auto clipped = [](int wanted, int room) { return wanted == 0 ? room : std::min(wanted, room); };
    return {x, y, clipped(step.integer("width"), input.width - x), clipped(step.integer("height"), input.height - y)};
}

Filter declare() {
    constexpr Range length{0, 0, 1'000'000};
    return {
        .id = "crop",
        .label = "Crop",
        .help = "Keeps a rectangle, clipped to the picture.",
        .group = Group::geometry,
        .takes_scene_light = true,
        .keywords = "trim cut",
        .hiding = Hiding::removes,
        .parameters =
            {
                integer_parameter("x", "Left", "The first column that is kept.", length, "px"),
                integer_parameter("y", "Top", "The first row that is kept.", length, "px"),
                integer_parameter("width", "Width", "How many columns are kept; 0 reaches the right edge.", length,
                                  "px"),
                integer_parameter("height", "Height", "How many rows are kept; 0 reaches the bottom edge.", length,
                                  "px"),
            },
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "Copies the kept part of each row, on all threads."),
                tuned_variant(WARPSHOP_KERNEL(run_tuned), "A coalesced copy of the rectangle."),
            },
        .output = output,
        .warp = warp,
        .needs = moved_place,
    };
}

}  // namespace warpshop::filters::crop
