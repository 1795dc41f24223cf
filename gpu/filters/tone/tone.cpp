#include "gpu/filters/tone/tone.h"

#include <utility>

#include "gpu/filters/common/cpu_runner.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/resize/weights.h"

namespace warpshop::filters::tone {
namespace {

double brightness_of(const plain::Color& color, const ImageInfo& info, const Triple& weights) {
    const double luma = (weights[0] * color[0] + weights[1] * color[1] + weights[2] * color[2]) / info.full_scale();
    return luma > 0 ? std::min(std::pow(luma, 1 / exponent_scale(info)), 1.5) : 0;
}

/// For each cell and bin, the weights of the samples near it, and their weighted brightness.
class PlainGrid {
public:
    PlainGrid(const ImageView& input, const Triple& weights)
        : info_(input.info), weights_(weights), shape_(shape_of(info_)), sums_(shape_.entries()) {
        for (int j = 0; j < 8 * shape_.rows; ++j) {
            for (int i = 0; i < 8 * shape_.columns; ++i) {
                add(i / 8, j / 8,
                    plain::read(input, static_cast<int>((2.0 * i + 1) * info_.width / (16 * shape_.columns)),
                                static_cast<int>((2.0 * j + 1) * info_.height / (16 * shape_.rows))));
            }
        }
        const auto sharp = std::exchange(sums_, Sums(shape_.entries()));
        constexpr std::array binomial{1, 4, 6, 4, 1};
        for (int entry = 0; entry < shape_.entries(); ++entry) {
            const int cell = entry / bins;
            for (int tap = 0; tap < 25; ++tap) {
                const auto& near = sharp[index(cell % shape_.columns + tap % 5 - 2, cell / shape_.columns + tap / 5 - 2,
                                               entry % bins)];
                for (const int part : {0, 1})
                    sums_[entry][part] += near[part] * binomial[tap % 5] * binomial[tap / 5] / 256;
            }
        }
    }

    double base(int x, int y, double brightness) const {
        const std::array place{(x + 0.5) * shape_.columns / info_.width - 0.5,
                               (y + 0.5) * shape_.rows / info_.height - 0.5, brightness * 8};
        std::array sum{0.001, 0.001 * brightness};
        for (int corner = 0; corner < 8; ++corner) {
            std::array<int, 3> at{};
            double weight = 1;
            for (int axis = 0; axis < 3; ++axis) {
                at[axis] = static_cast<int>(std::floor(place[axis])) + corner / (1 << axis) % 2;
                weight *= 1 - std::abs(place[axis] - at[axis]);
            }
            for (const int part : {0, 1}) sum[part] += weight * sums_[index(at[0], at[1], at[2])][part];
        }
        return sum[1] / sum[0];
    }

private:
    using Sums = std::vector<std::array<double, 2>>;

    int index(int column, int row, int bin) const {
        return (std::clamp(row, 0, shape_.rows - 1) * shape_.columns + std::clamp(column, 0, shape_.columns - 1)) *
                   bins +
               std::min(bin, bins - 1);
    }

    void add(int column, int row, const plain::Color& color) {
        const double brightness = brightness_of(color, info_, weights_);
        const double alpha = color[plain::alpha] > 0 ? std::min(color[plain::alpha] / info_.full_scale(), 1.0) : 0;
        for (int bin = 0; bin < bins; ++bin) {
            const double weight =
                alpha * std::pow(std::max(1 - std::pow((brightness - bin / 8.0) / 0.25, 2), 0.0), 2) / 64;
            sums_[index(column, row, bin)][0] += weight;
            sums_[index(column, row, bin)][1] += weight * brightness;
        }
    }

    ImageInfo info_;
    Triple weights_;
    GridShape shape_;
    Sums sums_;
};

void run_reference(const Job& job) {
    const double highlights = job.step.number("highlights");
    const double shadows = job.step.number("shadows");
    const double clarity = job.step.number("clarity");
    const Triple weights = luma_weights(job);
    const PlainGrid grid(job.input, weights);
    plain::fill(job, [&](int x, int y) {
        const plain::Color color = plain::read(job.input, x, y);
        const double brightness = brightness_of(color, job.input.info, weights);
        const double base = grid.base(x, y, brightness);
        const double exponent = 1.3 * shadows * (1 - plain::smoothstep(0, 0.6, base)) +
                                0.6 * highlights * plain::smoothstep(0.35, 1.2, base) +
                                1.8 * clarity * (brightness - base) / (base + 0.3);
        const double gain = std::exp2(exponent * exponent_scale(job.input.info));
        return plain::Color{color[0] * gain, color[1] * gain, color[2] * gain, color[plain::alpha]};
    });
}

void run_cpu(const Job& job) { run(CpuRunner(job), job); }

FilterSurvey survey(const ImageInfo& input) {
    const auto output = [](const Step& /*step*/, const ImageInfo& samples) {
        return ImageInfo{2 * grid_room(shape_of_samples(samples)), 1, PixelFormat::gray32f};
    };
    static const Filter grid =
        survey_filter([](const Job& job) { run_survey(CpuRunner(job), job); }, WARPSHOP_KERNEL(survey_on_gpu), output);
    const GridShape shape = shape_of(input);
    return {resize::nearest_indices(input.width, samples_a_side * shape.columns),
            resize::nearest_indices(input.height, samples_a_side * shape.rows), Step(grid)};
}

}  // namespace

Filter declare() {
    return {
        .id = "tone",
        .label = "Tone",
        .help = "Recovers highlights, lifts shadows and adds clarity, with no halos at edges.",
        .group = Group::light,
        .takes_scene_light = true,
        .keywords = "brightness recover sky local contrast hdr",
        .parameters =
            {
                real_parameter("highlights", "Highlights", "Below 0 darkens bright areas, such as a sky.", {0, -1, 1}),
                real_parameter("shadows", "Shadows", "Above 0 brightens dark areas.", {0, -1, 1}),
                real_parameter("clarity", "Clarity",
                               "Above 0 raises the contrast within each area, below 0 softens it.", {0, -1, 1}),
            },
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "The passes of `tuned`, in bands of rows on all threads.", "tone/tone.h"),
                tuned_variant(
                    WARPSHOP_KERNEL(run_tuned),
                    "A coarse bilateral grid from a fixed number of samples, then a thread a pixel that reads it off.",
                    "tone/tone.h"),
            },
        .needs = same_place,
        .survey = survey,
        .tolerance = one_level,
    };
}

}  // namespace warpshop::filters::tone
