#include "gpu/filters/lens/lens.h"

#include "gpu/filters/common/cpu_runner.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"

namespace warpshop::filters::lens {
namespace {

void run_reference(const Job& job) {
    const Correction correction = correction_of(job.step, job.input.info);
    const std::array warps{correction.warp(0), correction.warp(1), correction.warp(2)};
    const double full = job.input.info.full_scale();
    const float gamma = job.input.info.colors.gamma;
    plain::fill(job, [&](int x, int y) {
        const Point middle{x + 0.5, y + 0.5};
        const Point place = warps[1](middle);
        plain::Color color =
            correction.moves_pixels() ? plain::bicubic_sample(job.input, place) : plain::read(job.input, x, y);
        for (const size_t c : {0, 2}) {
            if (correction.has_fringes()) color[c] = plain::bicubic_sample(job.input, warps[c](middle))[c];
        }
        const double r = std::hypot(place.x - correction.center.x, place.y - correction.center.y) / correction.unit;
        double stops = 0;
        for (size_t term = 0; term < correction.stops.size(); ++term)
            stops += correction.stops[term] * std::pow(r, 2 * term + 2);
        for (int c = 0; c < 3 && correction.changes_light(); ++c)
            color[c] = full * to_stored(to_light(color[c] / full, gamma) * std::exp2(stops), gamma);
        return color;
    });
}

void run_cpu(const Job& job) { run(CpuRunner(job), job); }

Warp warp(const Step& step, const ImageInfo& input) { return correction_of(step, input).warp(1); }

std::optional<Part> needs(const Step& step, const ImageInfo& input, const Rect& wanted) {
    constexpr int reach = 3;
    const Correction correction = correction_of(step, input);
    if (!correction.moves_pixels()) return Part{wanted, wanted};
    Rect read;
    for (size_t channel = 0; channel < 3; ++channel) read = read.joined(correction.warp(channel).bounds_of(wanted));
    return Part{read.grown(reach).within(input), wanted};
}

std::vector<Step> parts(const Step& step, const ImageInfo& input) {
    const Correction correction = correction_of(step, input);
    return correction.moves_pixels() || correction.changes_light() ? std::vector{step} : std::vector<Step>();
}

/// A float holds a shift of hundreds of pixels to a ten-thousandth of one.
Tolerance tolerance(const Step& /*step*/, const ImageInfo& input) {
    return {.levels = input.depth() == Depth::u16 ? 16 : 1, .of_floats = 2.5e-4};
}

}  // namespace

Filter declare() {
    constexpr Range either_way{0, -1, 1};
    return {
        .id = "lens",
        .label = "Lens",
        .help = "Straightens curved lines, and takes out dark corners and colour fringes.",
        .group = Group::geometry,
        .takes_scene_light = true,
        .is_given = true,
        .keywords = "distortion barrel pincushion vignetting chromatic aberration optics",
        .parameters =
            {
                choice_parameter("profile", "Profile", "Corrects a RAW by what its file or lensfun knows of the lens.",
                                 {"on", "off"}),
                real_parameter("distortion", "Distortion", "Above 0 straightens lines that bow outwards.", either_way),
                real_parameter("vignetting", "Vignetting", "Above 0 brightens the corners.", either_way),
                real_parameter("red", "Red fringe", "Shrinks the red picture against the green, or enlarges it.",
                               either_way),
                real_parameter("blue", "Blue fringe", "The same for blue.", either_way),
            },
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "The passes of `tuned`, in bands of rows on all threads.", "lens/lens.h"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned), "A thread a pixel, which gathers 4 by 4 from the cache.",
                              "lens/lens.h"),
            },
        .warp = warp,
        .resamples = true,
        .parts = parts,
        .needs = needs,
        .tolerance = tolerance,
    };
}

}  // namespace warpshop::filters::lens
