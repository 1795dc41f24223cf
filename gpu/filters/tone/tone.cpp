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
        : info_(input.info),
          weights_(weights),
          shape_(shape_of(info_)),
          sums_(shape_.entries()),
          excess_(shape_.entries() / bins) {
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

    double white() const { return 1 + std::ranges::max(excess_); }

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
        excess_[row * shape_.columns + column] += alpha * std::max(brightness - 1, 0.0) / 64;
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
    std::vector<double> excess_;
};

double plain_gain(const Step& step, double own, double base, double strongest, double white) {
    const double highlights = step.number("highlights");
    const double seen = std::min(std::lerp(base, own, plain::smoothstep(0.8, 1, own / white)), white);
    const auto squeeze = [&](double x) {
        return 1 / (1 + std::max(-highlights, 0.0) * (white - 1) * std::pow(x / white, 2));
    };
    const double top = white * squeeze(white);
    const double below = std::max(top - seen * squeeze(seen), 0.0);
    const auto fade = [](double share) { return std::pow(std::max(1 - share, 0.0), 3); };
    const double gain = squeeze(seen) +
                        reach_of(step.number("shadows"), 1) * fade((base + std::max(strongest, base)) / 2 / 0.8) +
                        reach_of(highlights, -1) * fade(below / top / 0.6) * below / std::max(seen, 0.4);
    const double tone = std::min(own * gain, 1.0);
    return gain * (1 + 0.8 * step.number("contrast") * (1 - tone) * (2 * tone - 1)) *
           (1 + step.number("whites") / 4 * plain::smoothstep(0.3, 1, own)) *
           std::exp2(1.8 * step.number("clarity") * (own - base) / (base + 0.3));
}

void run_reference(const Job& job) {
    const ImageInfo& info = job.input.info;
    const double dehaze = job.step.number("dehaze");
    const double blacks = job.step.number("blacks");
    const auto to_power = [](double value, double exponent) {
        return std::copysign(std::pow(std::abs(value), exponent), value);
    };
    const Triple weights = luma_weights(job);
    const PlainGrid grid(job.input, weights);
    const double white = grid.white();
    plain::fill(job, [&](int x, int y) {
        plain::Color color = plain::read(job.input, x, y);
        const double own = brightness_of(color, info, weights);
        const double base = grid.base(x, y, own);
        for (int c = 0; c < 3; ++c) color[c] = to_power(color[c] / info.full_scale(), 1 / exponent_scale(info));
        const double gain =
            plain_gain(job.step, own, base, std::min(std::max({color[0], color[1], color[2]}), 1.5), white);
        const double darkest = std::clamp(std::min({color[0], color[1], color[2]}), 0.0, own);
        const double veil = dehaze * (dehaze > 0 ? std::min(base * gain * darkest / (own + 0.02), 1.0) / 2 : 0.35);
        for (int c = 0; c < 3; ++c) {
            double level =
                (color[c] * gain - veil) / (1 - veil) + 0.08 * blacks * std::pow(std::max(1 - 2 * own * gain, 0.0), 2);
            if (dehaze != 0 || blacks != 0) level = std::max(level, std::min(color[c], 0.0));
            color[c] = to_power(level, exponent_scale(info)) * info.full_scale();
        }
        return color;
    });
}

void run_cpu(const Job& job) {
    CpuRunner runner(job);
    runner.each_lane("relight", job.output.info.width, job.output.info.height, 200, prepare(runner, job));
}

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
        .keywords = "highlights shadows whites blacks clarity dehaze brightness recover sky local contrast hdr fog",
        .parameters =
            {
                real_parameter("highlights", "Highlights", "Below 0 darkens bright areas, such as a sky.", {0, -1, 1}),
                real_parameter("shadows", "Shadows", "Above 0 brightens dark areas.", {0, -1, 1}),
                real_parameter("clarity", "Clarity",
                               "Above 0 raises the contrast within each area, below 0 softens it.", {0, -1, 1}),
                real_parameter("whites", "Whites", "Moves the bright end: above 0 more turns white.", {0, -1, 1}),
                real_parameter("blacks", "Blacks", "Moves the dark end: below 0 more turns black.", {0, -1, 1}),
                real_parameter("dehaze", "Dehaze", "Above 0 takes a veil of haze away, and below 0 adds one.",
                               {0, -1, 1}),
                real_parameter("contrast", "Contrast", "Above 0 spreads the middle tones, and keeps black and white.",
                               {0, -1, 1}),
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
