#include "gpu/filters/pixelate/pixelate.h"

#include "gpu/filters/common/cpu_runner.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"

namespace warpshop::filters::pixelate {
namespace {

void run_reference(const Job& job) {
    const ImageInfo& info = job.input.info;
    const int size = square_side(job.step, info);
    const size_t columns = divide_up(info.width, size);
    std::vector<plain::Mix<>> squares(columns * divide_up(info.height, size));
    for (int y = 0; y < info.height; ++y) {
        cpu::check_stop(job);
        for (int x = 0; x < info.width; ++x)
            squares[y / size * columns + x / size].add(plain::read(job.input, x, y), 1);
    }
    plain::fill(job, [&](int x, int y) { return squares[y / size * columns + x / size].mean(); });
}

void fit_to_mask(Step& step, double pixels) {
    if (step.integer("size") == 0) step.set("size", static_cast<double>(automatic_side(pixels)));
}

std::optional<Part> needs(const Step& step, const ImageInfo& input, const Rect& wanted) {
    const int size = square_side(step, input);
    const Rect squares = Rect{wanted.left, wanted.top, round_up(wanted.right, size), round_up(wanted.bottom, size)}
                             .aligned(size, size)
                             .within(input);
    return Part{squares, squares};
}

void run_cpu(const Job& job) { run(CpuRunner(job), job); }

}  // namespace

Filter declare() {
    return {
        .id = "pixelate",
        .label = "Pixelate",
        .help = "Replaces each square by its mean. With a mask, it hides a face or a name.",
        .group = Group::retouch,
        .takes_scene_light = true,
        .keywords = "mosaic hide censor anonymise",
        .hiding = Hiding::covers,
        .parameters = {integer_parameter("size", "Size", "The side of a square; 0 puts eight across the masked part.",
                                         {0, 0, largest_side}, "px"),
                       brush_parameter()},
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "The passes of `tuned`, in bands of rows on all threads.", "pixelate/pixelate.h"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned),
                              "Sums down the columns of each row of squares, then across, then a thread a pixel.",
                              "pixelate/pixelate.h"),
            },
        .fit_to_mask = fit_to_mask,
        .needs = needs,
        .tolerance = one_level,
    };
}

}  // namespace warpshop::filters::pixelate
