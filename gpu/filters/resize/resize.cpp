#include "gpu/filters/resize/resize.h"

#include <algorithm>
#include <numbers>

#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/resize/weights.h"

namespace warpshop::filters::resize {
namespace {

enum class Fit { exact, inside, shrink };

struct Tap {
    int index;
    double weight;
};

double sinc(double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); }

/// For each output pixel along one axis, the input pixels that it mixes.
std::vector<std::vector<Tap>> plain_taps(Kernel kernel, int from, int to) {
    const double factor = std::max(static_cast<double>(from) / to, 1.0);
    const double support = kernel == Kernel::lanczos3 ? 3 : 1;
    std::vector<std::vector<Tap>> taps(to);
    for (int output = 0; output < to; ++output) {
        const double center = (output + 0.5) * from / to;
        const int first = static_cast<int>(std::max(center - support * factor, 0.0));
        for (int index = first; index < from && index < center + support * factor; ++index) {
            const double d = std::abs((index + 0.5) * to - (output + 0.5) * from) / std::max(from, to);
            if (d < support)
                taps[output].push_back({index, kernel == Kernel::lanczos3 ? sinc(d) * sinc(d / 3) : 1 - d});
        }
    }
    return taps;
}

void run_reference(const Job& job) {
    const ImageInfo& from = job.input.info;
    const ImageInfo& to = job.output.info;
    const auto kernel = job.step.choice<Kernel>("filter");
    if (kernel == Kernel::nearest || from == to) {
        return plain::fill(job, [&](int x, int y) {
            return plain::read(job.input, static_cast<int>((x + 0.5) * from.width / to.width),
                               static_cast<int>((y + 0.5) * from.height / to.height));
        });
    }
    const auto columns = plain_taps(kernel, from.width, to.width);
    const auto rows = plain_taps(kernel, from.height, to.height);
    plain::fill(job, [&](int x, int y) {
        plain::Mix<> mix;
        for (const Tap& row : rows[y]) {
            for (const Tap& column : columns[x])
                mix.add(plain::read(job.input, column.index, row.index), row.weight * column.weight);
        }
        return mix.mean();
    });
}

/// `side` times `new_other / other`, rounded, and at least 1.
int64_t in_proportion(int64_t side, int64_t other, int64_t new_other) {
    return std::max<int64_t>((2 * side * new_other + other) / (2 * other), 1);
}

ImageInfo output(const Step& step, const ImageInfo& input) {
    int64_t width = step.integer("width");
    int64_t height = step.integer("height");
    const auto fit = step.choice<Fit>("fit");
    if (width == 0 && height == 0) return input;
    // The side that binds stays, and the other follows from it.
    if (fit != Fit::exact && width != 0 && height != 0)
        (width * input.height <= height * input.width ? height : width) = 0;
    if (fit == Fit::shrink && (width > input.width || height > input.height)) return input;
    if (width == 0) width = in_proportion(input.width, input.height, height);
    if (height == 0) height = in_proportion(input.height, input.width, width);
    check_sides(step, width, height);
    return {static_cast<int>(width), static_cast<int>(height), input.format, input.has_alpha};
}

Tolerance tolerance(const Step& step, const ImageInfo& /*input*/) {
    return {.levels = step.choice<Kernel>("filter") == Kernel::nearest ? 0 : 1};
}

Warp warp(const Step& step, const ImageInfo& input) {
    const ImageInfo result = output(step, input);
    return Affine::scale(1.0 * input.width / result.width, 1.0 * input.height / result.height);
}

std::optional<Part> needs(const Step& step, const ImageInfo& input, const Rect& wanted) {
    const ImageInfo result = output(step, input);
    const auto kernel = step.choice<Kernel>("filter");
    if (result.width == input.width && result.height == input.height) return Part{wanted, wanted};
    if (kernel == Kernel::nearest) return Part{warp(step, input).bounds_of(wanted).grown(1).within(input), wanted};
    const Axis across(kernel, input.width, result.width);
    const Axis down(kernel, input.height, result.height);
    const Rect made = wanted.aligned(1, rows_at_once);
    return Part{{across.first(made.left), down.first(made.top), across.first(made.right - 1) + across.taps,
                 down.first(made.bottom - 1) + down.taps},
                made};
}

}  // namespace

Filter declare() {
    constexpr Range length{0, 0, 1'000'000};
    return {
        .id = "resize",
        .label = "Resize",
        .help =
            "Scales the picture to a new size. When it shrinks, the filter widens by the same factor, so fine detail "
            "does not alias.",
        .group = Group::geometry,
        .takes_scene_light = true,
        .keywords = "scale shrink enlarge size",
        .parameters =
            {
                integer_parameter("width", "Width", "The new width; 0 keeps the aspect.", length, "px"),
                integer_parameter("height", "Height", "The new height; 0 keeps the aspect.", length, "px"),
                choice_parameter("filter", "Filter",
                                 "lanczos3 is the sharpest, bilinear is softer, and nearest copies pixels.",
                                 {"lanczos3", "bilinear", "nearest"}),
                choice_parameter("fit", "Fit",
                                 "exact takes the size as given, inside keeps the aspect within it, and shrink does "
                                 "that and never enlarges.",
                                 {"exact", "inside", "shrink"}),
            },
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "Mixes rows, then columns, from tables of weights, in vectors and on all threads.",
                            "resize/cpu.cpp"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned),
                              "Mixes along one axis and then the other, from tables of weights."),
                npp_variant(
                    WARPSHOP_KERNEL(run_npp),
                    "NVIDIA's resize. Its filters have other widths and borders, so its picture is not the same.",
                    other_formula, unless_opaque_8_bit_area),
            },
        .output = output,
        .warp = warp,
        .resamples = true,
        .needs = needs,
        .tolerance = tolerance,
        .for_arrays = {WARPSHOP_KERNEL(run_packed), [](const Step&, const ImageInfo&) { return true; }},
    };
}

}  // namespace warpshop::filters::resize
