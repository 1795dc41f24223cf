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

/// Brightness or a difference of colour.
struct Plane {
    int width;
    int height;
    std::vector<double> values = std::vector<double>(static_cast<size_t>(width) * height);

    size_t index(int x, int y, Border border = Border::clamp) const {
        return static_cast<size_t>(plain::inside(y, height, border)) * width + plain::inside(x, width, border);
    }
    double at(int x, int y, Border border = Border::clamp) const { return values[index(x, y, border)]; }
    void fill(const std::function<double(int, int)>& formula) {
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) values[index(x, y)] = formula(x, y);
        }
    }
    double square_sum(int left, int top, int size) const {
        double sum = 0;
        for (int place = 0; place < size * size; ++place) sum += at(left + place % size, top + place / size);
        return sum;
    }
};

Plane plane_of(const ImageView& image, int which) {
    Plane plane{image.info.width, image.info.height};
    plane.fill([&](int x, int y) {
        return std::inner_product(opponents[which].begin(), opponents[which].end(), plain::read(image, x, y).begin(),
                                  0.0);
    });
    return plane;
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

/// In checkerboards whose fields are 1, 2 and 4 pixels wide.
std::array<double, 3> noise_of(const ImageInfo& info, const Plane& plane) {
    const auto at = [&](int field) {
        return quantile(info, 50, [&](int x, int y) {
            return std::abs(plane.square_sum(x, y, field) - plane.square_sum(x + field, y, field) -
                            plane.square_sum(x, y + field, field) + plane.square_sum(x + field, y + field, field)) /
                   (2 * field * 0.6745);
        });
    };
    return {at(1), at(2), at(4)};
}

/// At full size, and at a quarter of it.
std::pair<double, double> thresholds_of(const Job& job, const Plane& plane, bool is_brightness) {
    const ImageInfo& info = job.input.info;
    const Plane bright = plane_of(job.input, 0);
    const auto brightness = [&](int x, int y) { return bright.at(x, y); };
    const double least = 0.002 * (quantile(info, 95, brightness) - quantile(info, 5, brightness));
    const std::array of_brightness = noise_of(info, bright);
    const auto [fine, middle, coarse] = noise_of(info, plane);
    const double of_noise = std::max(1.2 * of_brightness[1], is_brightness ? 0 : coarse);
    const double share = of_brightness[2] > of_noise ? of_noise / of_brightness[2] : 1;
    if (is_brightness)
        return {job.step.number("strength") / 0.3 * 2.3 * (std::clamp(0.75 * share * middle, fine, 2 * fine) + least),
                0};
    const double factor = color_strength(job.step) / 0.3 * 3.2;
    return {factor * (std::max({fine, 0.75 * share * middle, 0.75 * share * coarse}) + least),
            factor * std::max(share * coarse - 0.6 * fine, 0.0)};
}

/// The cosine transform along both axes, or its inverse.
Square transformed(Square square, bool inverse) {
    static const Square basis = [] {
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
                for (int n = 0; n < 8; ++n) square[k][row] += (inverse ? basis[n][k] : basis[k][n]) * old[row][n];
            }
        }
    }
    return square;
}

void add_square(const Plane& input, double threshold, int left, int top, Plane& sums) {
    Square square{};
    for (int index = 0; index < 64; ++index)
        square[index / 8][index % 8] = input.at(left + index % 8, top + index / 8, Border::mirror);
    square = transformed(square, false);
    for (int index = 1; index < 64; ++index) {
        double& coefficient = square[index / 8][index % 8];
        if (coefficient != 0) coefficient /= 1 + std::pow(threshold / coefficient, 4);
    }
    square = transformed(square, true);
    const auto window = [](int n) { return std::pow(std::sin(std::numbers::pi * (n + 0.5) / 8), 2); };
    for (int y = std::max(top, 0); y < std::min(top + 8, input.height); ++y) {
        for (int x = std::max(left, 0); x < std::min(left + 8, input.width); ++x) {
            sums.values[sums.index(x, y)] += square[y - top][x - left] * window(x - left) * window(y - top) / 2;
        }
    }
}

Plane shrunk(const Job& job, const Plane& noisy, double threshold) {
    Plane clean{noisy.width, noisy.height};
    for (int top = -6; top < noisy.height; top += 2) {
        cpu::check_stop(job);
        for (int left = top % 4 == 0 ? -4 : -6; left < noisy.width; left += 4)
            add_square(noisy, threshold, left, top, clean);
    }
    return clean;
}

void shrink_blotches(const Job& job, Plane& plane, double threshold) {
    Plane coarse{divide_up(plane.width, 4), divide_up(plane.height, 4)};
    coarse.fill([&](int x, int y) { return plane.square_sum(4 * x, 4 * y, 4) / 4; });
    const Plane clean = shrunk(job, coarse, threshold);
    plane.fill([&](int x, int y) {
        double value = plane.at(x, y);
        for (int tap = 0; tap < 4; ++tap) {
            const int i = (x + 2) / 4 - tap % 2;
            const int j = (y + 2) / 4 - tap / 2;
            value += (1 - std::abs((x - 1.5) / 4 - i)) * (1 - std::abs((y - 1.5) / 4 - j)) *
                     (clean.at(i, j) - coarse.at(i, j)) / 4;
        }
        return value;
    });
}

void run_reference(const Job& job) {
    std::vector planes(job.input.info.is_gray() ? 1 : 3, Plane{0, 0});
    cpu::for_each_band(job, static_cast<int>(planes.size()), 1, [&](int which, int /*end*/) {
        const Plane noisy = plane_of(job.input, which);
        const auto [threshold, coarse_threshold] = thresholds_of(job, noisy, which == 0);
        planes[which] = shrunk(job, noisy, threshold);
        if (which != 0) shrink_blotches(job, planes[which], coarse_threshold);
    });
    plain::fill(job, [&](int x, int y) {
        plain::Color color{0, 0, 0, plain::read(job.input, x, y)[plain::alpha]};
        for (size_t plane = 0; plane < planes.size(); ++plane) {
            for (int c = 0; c < 3; ++c) color[c] += opponents[plane][c] * planes[plane].at(x, y);
        }
        return color;
    });
}

std::optional<Part> needs(const Step& /*step*/, const ImageInfo& input, const Rect& wanted) {
    constexpr int coarse_side = coarseness * side;
    const Rect squares = with_margin(wanted, coarse_side + 2 * side, input).input.aligned(coarse_side, coarse_side);
    return Part{squares, squares};
}

std::optional<Part> fine_needs(const Step& /*step*/, const ImageInfo& input, const Rect& wanted) {
    const Rect squares = with_margin(wanted, side, input).input.aligned(side, side);
    return Part{squares, squares};
}

FilterSurvey survey(const ImageInfo& input) {
    const auto output = [](const Step& /*step*/, const ImageInfo& /*samples*/) {
        return ImageInfo{statistics, 1, PixelFormat::gray32f};
    };
    static const Filter noise =
        survey_filter([](const Job& job) { run_survey(CpuRunner(job), job); }, WARPSHOP_KERNEL(survey_on_gpu), output);
    const auto squares = [](int count, int size) {
        std::vector<int> places;
        for (int index = 0; index < side * count; ++index)
            places.push_back(std::min(index / side * size / count + index % side, size - 1));
        return places;
    };
    const Lattice lattice = lattice_of(input);
    return {squares(lattice.columns, input.width), squares(lattice.rows, input.height), Step(noise)};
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
        part.needs = fine_needs;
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
        .keywords = "noise reduction clean smooth chroma iso",
        .parameters = {real_parameter("strength", "Strength",
                                      "0.3 suits the noise that is measured; more also smooths fine detail.",
                                      {0.3, 0, 1}),
                       real_parameter(
                           "color", "Colour",
                           "The strength for noise and blotches of colour alone. Below 0 it is the same as strength.",
                           {-1, -1, 1})},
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
