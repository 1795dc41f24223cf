#include "gpu/filters/denoise/denoise.h"

#include <numbers>
#include <numeric>

#include "gpu/filters/common/cpu_runner.h"
#include "gpu/filters/common/declare.h"
#include "gpu/filters/common/plain.h"
#include "gpu/filters/denoise/known_noise.h"

namespace warpshop::filters::denoise {
namespace {

using Square = std::array<std::array<double, 8>, 8>;

/// Brightness and two differences of colour. The matrix is its own inverse when transposed.
const std::array<std::array<double, 3>, 3> opponents{{{1 / std::sqrt(3), 1 / std::sqrt(3), 1 / std::sqrt(3)},
                                                      {1 / std::sqrt(2), 0, -1 / std::sqrt(2)},
                                                      {1 / std::sqrt(6), -2 / std::sqrt(6), 1 / std::sqrt(6)}}};

double plane_at(const ImageView& image, int plane, int x, int y) {
    const plain::Color color = plain::read(image, plain::inside(x, image.info.width, Border::mirror),
                                           plain::inside(y, image.info.height, Border::mirror));
    return std::inner_product(opponents[plane].begin(), opponents[plane].end(), color.begin(), 0.0);
}

/// Of `measure(x, y)` over the lattice.
double quantile(const ImageInfo& info, int percent, const std::function<double(int, int)>& measure) {
    const Lattice lattice = lattice_of(info);
    std::vector<double> values;
    for (int j = 0; j < lattice.rows; ++j) {
        for (int i = 0; i < lattice.columns; ++i) {
            const double value = measure(i * info.width / lattice.columns, j * info.height / lattice.rows);
            values.push_back(std::isfinite(value) ? value : 0);
        }
    }
    std::ranges::sort(values);
    return values[values.size() * percent / 100];
}

double threshold_of(const Job& job, int plane) {
    const auto at = [&](int x, int y) { return plane_at(job.input, plane, x, y); };
    const auto brightness = [&](int x, int y) { return plane_at(job.input, 0, x, y); };
    const ImageInfo& info = job.input.info;
    const double noise = quantile(info, 50,
                                  [&](int x, int y) {
                                      return std::abs(at(x, y) - at(x + 1, y) - at(x, y + 1) + at(x + 1, y + 1)) / 2;
                                  }) /
                         0.6745;
    const double span = quantile(info, 95, brightness) - quantile(info, 5, brightness);
    return job.step.number("strength") / 0.3 * (plane == 0 ? 2.3 : 3.2) * (noise + 0.002 * span);
}

/// The cosine transform along both axes, or its inverse.
Square transformed(Square square, bool inverse) {
    static const Square waves = [] {
        Square table{};
        for (int k = 0; k < 8; ++k) {
            for (int n = 0; n < 8; ++n)
                table[k][n] = std::sqrt(k == 0 ? 0.125 : 0.25) * std::cos(std::numbers::pi * (n + 0.5) * k / 8);
        }
        return table;
    }();
    for (int axis = 0; axis < 2; ++axis) {
        const Square old = std::exchange(square, {});
        for (int row = 0; row < 8; ++row) {
            for (int k = 0; k < 8; ++k) {
                for (int n = 0; n < 8; ++n) square[k][row] += (inverse ? waves[n][k] : waves[k][n]) * old[row][n];
            }
        }
    }
    return square;
}

void add_square(const ImageView& input, int plane, double threshold, int left, int top, std::vector<double>& sums) {
    Square square{};
    for (int index = 0; index < 64; ++index)
        square[index / 8][index % 8] = plane_at(input, plane, left + index % 8, top + index / 8);
    square = transformed(square, false);
    for (int index = 1; index < 64; ++index) {
        double& wave = square[index / 8][index % 8];
        if (wave != 0) wave /= 1 + std::pow(threshold / wave, 4);
    }
    square = transformed(square, true);
    const auto window = [](int n) { return std::pow(std::sin(std::numbers::pi * (n + 0.5) / 8), 2); };
    for (int y = std::max(top, 0); y < std::min(top + 8, input.info.height); ++y) {
        for (int x = std::max(left, 0); x < std::min(left + 8, input.info.width); ++x) {
            sums[static_cast<size_t>(y) * input.info.width + x] +=
                square[y - top][x - left] * window(x - left) * window(y - top) / 2;
        }
    }
}

void run_reference(const Job& job) {
    const ImageInfo& info = job.input.info;
    std::vector planes(info.is_gray() ? 1 : 3, std::vector<double>(info.pixels()));
    cpu::for_each_band(job, static_cast<int>(planes.size()), 1, [&](int plane, int /*end*/) {
        const double threshold = threshold_of(job, plane);
        for (int top = -6; top < info.height; top += 2) {
            cpu::check_stop(job);
            for (int left = top % 4 == 0 ? -4 : -6; left < info.width; left += 4)
                add_square(job.input, plane, threshold, left, top, planes[plane]);
        }
    });
    plain::fill(job, [&](int x, int y) {
        plain::Color color{0, 0, 0, plain::read(job.input, x, y)[plain::alpha]};
        for (size_t plane = 0; plane < planes.size(); ++plane) {
            for (int c = 0; c < 3; ++c)
                color[c] += opponents[plane][c] * planes[plane][static_cast<size_t>(y) * info.width + x];
        }
        return color;
    });
}

std::optional<Part> needs(const Step& /*step*/, const ImageInfo& input, const Rect& wanted) {
    const Rect squares = with_margin(wanted, side, input).input.aligned(side, side);
    return Part{squares, squares};
}

FilterSurvey survey(const ImageInfo& input) {
    const auto output = [](const Step& /*step*/, const ImageInfo& /*samples*/) {
        return ImageInfo{statistics, 1, PixelFormat::gray32f};
    };
    static const Filter noise =
        survey_filter([](const Job& job) { run_survey(CpuRunner(job), job); }, WARPSHOP_KERNEL(survey_on_gpu), output);
    const auto pairs = [](int count, int size) {
        std::vector<int> places;
        for (int index = 0; index < 2 * count; ++index)
            places.push_back(std::min(index / 2 * size / count + index % 2, size - 1));
        return places;
    };
    const Lattice lattice = lattice_of(input);
    return {pairs(lattice.columns, input.width), pairs(lattice.rows, input.height), Step(noise)};
}

void run_cpu(const Job& job) { run(CpuRunner(job), job); }

}  // namespace

Step of_known_noise(double in_brightness, double in_color) {
    static const Filter filter = [] {
        Filter part = helper_filter(
            "denoise", [](const Job& job) { run_for_known_noise(CpuRunner(job), job); },
            WARPSHOP_KERNEL(known_noise_on_gpu));
        for (const char* id : {"brightness", "color"})
            part.parameters.push_back(real_parameter(id, "", "", {0, 0, 1e3}));
        part.needs = needs;
        return part;
    }();
    Step step(filter);
    step.set("brightness", in_brightness);
    step.set("color", in_color);
    return step;
}

Filter declare() {
    return {
        .id = "denoise",
        .label = "Denoise",
        .help = "Measures the noise in brightness and in colour, and takes it out.",
        .group = Group::detail,
        .takes_scene_light = true,
        .keywords = "noise reduction grain clean smooth",
        .parameters = {real_parameter("strength", "Strength",
                                      "0.3 suits the noise that is measured; more also smooths fine detail.",
                                      {0.3, 0, 1})},
        .variants =
            {
                reference_variant(run_reference),
                cpu_variant(run_cpu, "The passes of `tuned`, in bands of rows on all threads.", "denoise/denoise.h"),
                tuned_variant(WARPSHOP_KERNEL(run_tuned), "A thread a square, with both transforms in its registers.",
                              "denoise/denoise.h"),
            },
        .needs = needs,
        .survey = survey,
        .tolerance = one_level,
    };
}

}  // namespace warpshop::filters::denoise
