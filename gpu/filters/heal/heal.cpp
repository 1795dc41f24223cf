#include "gpu/filters/heal/heal.h"

#include "gpu/filters/common/cpu_runner.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"

namespace warpshop::filters::heal {
namespace {

plain::Color color_at(const ImageView& image, Place place, Place shift = {}) {
    return plain::read(image, place.x + shift.x, place.y + shift.y);
}

double mismatch(const ImageView& image, Place first, Place first_shift, Place second, Place second_shift) {
    const auto whole = [&](double level) {
        return image.info.depth() != Depth::f32
                   ? level
                   : std::trunc((level > -65536 ? std::min(level, 65536.0) : -65536) * 4096);
    };
    double sum = 0;
    for (int c = 0; c < 3; ++c)
        sum +=
            std::abs(whole(color_at(image, first, first_shift)[c]) - whole(color_at(image, second, second_shift)[c]));
    return sum;
}

Place best_shift(const ImageView& image, const Patch& patch) {
    return *std::ranges::min_element(patch.shifts, {}, [&](Place shift) {
        double sum = 0;
        for (int k = 0; k < ring_points; ++k) {
            sum += mismatch(image, patch.ring[k], {}, patch.ring[k], shift) +
                   mismatch(image, patch.probes[k], shift, patch.ring[k], shift);
        }
        return sum;
    });
}

void run_reference(const Job& job) {
    const std::vector<Patch> patches = patches_of(job.step, job.input.info);
    std::vector<Place> shifts;
    for (const Patch& patch : patches) shifts.push_back(best_shift(job.input, patch));
    plain::fill(job, [&](int x, int y) {
        plain::Color color = plain::read(job.input, x, y);
        for (size_t index = 0; index < patches.size(); ++index) {
            const Patch& patch = patches[index];
            const double distance = std::hypot(x - patch.center.x, y - patch.center.y);
            if (distance >= patch.reach) continue;
            const double cover = 1 - plain::smoothstep(patch.radius, patch.reach, distance);
            for (int c = 0; c < 3; ++c) {
                double correction = 0;
                double weights = 0;
                for (const Place point : patch.ring) {
                    const double weight = 1 / (1 + std::pow(x - point.x, 2) + std::pow(y - point.y, 2));
                    correction +=
                        weight * (color_at(job.input, point)[c] - color_at(job.input, point, shifts[index])[c]);
                    weights += weight;
                }
                color[c] += cover * (color_at(job.input, {x, y}, shifts[index])[c] + correction / weights - color[c]);
            }
        }
        return color;
    });
}

std::optional<Part> needs(const Step& step, const ImageInfo& input, const Rect& wanted) {
    return with_margin(read_for(patches_of(step, input), wanted), 0, input);
}

void place(Step& step, const ImageInfo& input, const MaskSpace& space) {
    step.set("spots", spots_on(input, space, step.get<Spots>("spots")));
}

void run_cpu(const Job& job) { run(CpuRunner(job), job); }

}  // namespace

Filter declare() {
    return {
        .id = "heal",
        .label = "Heal",
        .help = "Covers spots with texture from nearby, matched to their surroundings.",
        .group = Group::retouch,
        .takes_scene_light = true,
        .keywords = "spot removal blemish dust clone repair retouch",
        .hiding = Hiding::removes,
        .parameters = {{"spots", "Spots", "Each spot's centre and radius, and perhaps the place to borrow from.",
                        ParameterType::spots, Spots()}},
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "The passes of `tuned`, in bands of rows on all threads.", "heal/heal.h"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned),
                              "A copy, a thread for each place that a spot might borrow from, then a thread a pixel of "
                              "each spot.",
                              "heal/heal.h"),
            },
        .place = place,
        .needs = needs,
        .tolerance = one_level,
    };
}

}  // namespace warpshop::filters::heal
