#pragma once

#include "gpu/core/tone_curve.h"
#include "gpu/filters/denoise/noise.h"

namespace warpshop::filters::denoise {

// DCT shrinkage. In a square of 8 x 8 pixels, detail gathers in a few large DCT coefficients, while noise spreads
// evenly over all 64. So the small ones are faded out. Eight grids of squares, shifted against each other, are averaged
// (cycle spinning), so that no square's edge shows. Blotches of colour are larger than a square, so the colour is
// shrunk once more at a quarter of the size.
//
//   picture -> planes of brightness and colour -> the noise in each -> 8 x (DCT, fade, inverse, add up) -> picture

inline constexpr int coarseness = 4;

inline constexpr float over_root_2 = 0.70710678F;
inline constexpr float over_root_3 = 0.57735027F;
inline constexpr float over_root_6 = 0.40824829F;

struct Split {
    ImageView input;
    Planes noisy;
    /// Null unless they are to be cleared.
    Planes clean;

    template <class Column>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const auto mirrored = [this](int column) {
            return border_index(column - side, input.info.width, Border::mirror);
        };
        const auto pixel = read_mapped(input, x, mirrored, border_index(y - side, input.info.height, Border::mirror));
        const auto put = [&](int plane, const RealAt<Column>& value) {
            write_at(noisy.at(plane, 0, y), x, value);
            if (clean.data != nullptr) write_at(clean.at(plane, 0, y), x, 0);
        };
        put(0, (pixel.c[0] + pixel.c[1] + pixel.c[2]) * over_root_3);
        if (input.info.is_gray()) return;
        put(1, (pixel.c[0] - pixel.c[2]) * over_root_2);
        put(2, (pixel.c[0] - 2 * pixel.c[1] + pixel.c[2]) * over_root_6);
    }
};

/// The two planes of colour at a quarter of the size. A sum over 4 leaves white noise as strong as it was.
struct Coarsen {
    ImageInfo info;
    Planes fine;
    Planes noisy;
    Planes clean;

    WARPSHOP_HD void operator()(int x, int stacked_row) const {
        const int plane = stacked_row / noisy.height;
        const int y = stacked_row % noisy.height;
        const int left = coarseness * border_index(x - side, divide_up(info.width, coarseness), Border::mirror);
        const int top = coarseness * border_index(y - side, divide_up(info.height, coarseness), Border::mirror);
        float sum = 0;
        for (int j = 0; j < coarseness; ++j) {
            const float* row = fine.at(1 + plane, side, side + clamp_index(top + j, info.height));
            for (int i = 0; i < coarseness; ++i) sum += row[clamp_index(left + i, info.width)];
        }
        *noisy.at(plane, x, y) = sum / coarseness;
        *clean.at(plane, x, y) = 0;
    }
};

/// What the coarse planes lost, interpolated along their rows to the full width.
struct Widen {
    Planes noisy;
    Planes clean;
    int coarse_width;
    Planes changes;

    WARPSHOP_HD void operator()(int x, int stacked_row) const {
        const int plane = stacked_row / changes.height;
        const int y = stacked_row % changes.height;
        const auto change = [&](int column) {
            const int at = side + clamp_index(column, coarse_width);
            return (*clean.at(plane, at, side + y) - *noisy.at(plane, at, side + y)) / coarseness;
        };
        const float own = change(x);
        const float before = change(x - 1) - own;
        const float after = change(x + 1) - own;
        float* row = changes.at(plane, 0, y);
        write_pair(row, 2 * x, own + 0.375F * before, own + 0.125F * before);
        write_pair(row, 2 * x + 1, own + 0.125F * after, own + 0.375F * after);
    }
};

struct Join {
    ImageView input;
    ImageView output;
    Planes clean;
    /// Null where there are no coarse planes.
    Planes changes;

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD Real color_at(int plane, Column x, int y) const {
        if (input.info.is_gray()) return 0;
        const Real fine = read_at(clean.at(1 + plane, side, y + side), x);
        if (changes.data == nullptr) return fine;
        const int below = (y + coarseness / 2) / coarseness;
        const float share = (static_cast<float>((y + coarseness / 2) % coarseness) + 0.5F) / coarseness;
        return fine + (1 - share) * read_at(changes.at(plane, 0, clamp_index(below - 1, changes.height)), x) +
               share * read_at(changes.at(plane, 0, clamp_index(below, changes.height)), x);
    }

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        const Real gray = read_at(clean.at(0, side, y + side), x) * over_root_3;
        const Real warm = color_at(0, x, y) * over_root_2;
        const Real purple = color_at(1, x, y) * over_root_6;
        const Real alpha = input.info.has_alpha ? read_levels(input, x, y).c[3] : 0;
        write_levels(output, x, y, {{gray + warm + purple, gray - 2 * purple, gray - warm + purple, alpha}});
    }
};

/// Two, for the noisy values and the clean ones, in this slot and the next.
template <class Runner>
std::pair<Planes, Planes> make_planes(Runner& runner, size_t slot, int columns, int rows, size_t planes) {
    const int width = (divide_up(columns, side) + 2) * side;
    const int height = (divide_up(rows, side) + 2) * side;
    const size_t count = planes * width * height;
    return {{runner.template scratch<float>(slot, count), width, height},
            {runner.template scratch<float>(slot + 1, count), width, height}};
}

/// Such a runner makes the clean planes in one pass, where another adds to them grid by grid.
template <class Runner>
concept ShrinksAtOnce = requires {
    &Runner::shrink;
};

/// The noisy planes, and clean ones that are ready for shrinking.
template <class Runner>
std::pair<Planes, Planes> split(Runner& runner, const ImageView& input) {
    const auto [noisy, clean] =
        make_planes(runner, 0, input.info.width, input.info.height, input.info.is_gray() ? 1 : 3);
    runner.each_lane("split", noisy.width, noisy.height, 60,
                     Split{input, noisy, ShrinksAtOnce<Runner> ? Planes{} : clean});
    return {noisy, clean};
}

/// From the whole picture, or from just the square at each place of its lattice.
template <class Runner>
void measure_noise(Runner& runner, const ImageInfo& info, const Planes& noisy, float* measured) {
    const Lattice lattice = lattice_of(info);
    auto* const lists = runner.template scratch<float>(2, (darkest + 1) * lattice.size());
    runner.each("measure", lattice.size(), darkest + 1, 100, Measure{info, noisy, lattice, lists});
    runner.each("rank", lattice.size(), darkest + 1, 4.0 * lattice.size(), Rank{lattice.size(), lists, measured});
}

template <class Runner>
void run_survey(Runner&& runner, const Job& job) {
    measure_noise(runner, job.input.info, split(runner, job.input).first, job.output.row<float>(0));
}

template <class Runner>
void shrink(Runner& runner, const std::pair<Planes, Planes>& planes, int count, const float* thresholds) {
    if constexpr (ShrinksAtOnce<Runner>) {
        runner.shrink(planes.first, planes.second, count, thresholds);
    } else {
        const int columns = planes.first.width / side - 1;
        const int rows = planes.first.height / side - 1;
        for (int grid = 0; grid < grids; ++grid) {
            runner.each_lane("shrink", columns, count * rows, 3000,
                             Shrink{planes.first, planes.second, thresholds, rows, grid});
        }
    }
}

template <class Runner>
Planes coarse_changes(Runner& runner, const ImageInfo& info, const Planes& fine, const float* thresholds) {
    const int width = divide_up(info.width, coarseness);
    const int height = divide_up(info.height, coarseness);
    const auto planes = make_planes(runner, 5, width, height, 2);
    const auto& [noisy, clean] = planes;
    runner.each("coarsen", noisy.width, 2 * noisy.height, 100, Coarsen{info, fine, noisy, clean});
    shrink(runner, planes, 2, thresholds);
    const Planes changes{runner.template scratch<float>(7, size_t{2} * coarseness * width * height), coarseness * width,
                         height};
    runner.each("widen", width, 2 * height, 60, Widen{noisy, clean, width, changes});
    return changes;
}

inline double color_strength(const Step& step) { return step.number(step.number("color") < 0 ? "strength" : "color"); }

template <class Runner>
void run(Runner&& runner, const Job& job) {
    const ImageInfo& info = job.input.info;
    const auto planes = split(runner, job.input);
    auto* const measured =
        job.others.empty() ? runner.template scratch<float>(3, statistics) : job.others[0].row<float>(0);
    if (job.others.empty()) measure_noise(runner, info, planes.first, measured);
    auto* const thresholds = runner.template scratch<float>(4, 5);
    runner.each("thresholds", 3, 1, 50,
                ChooseThreshold{measured, static_cast<float>(job.step.number("strength")),
                                static_cast<float>(color_strength(job.step)), thresholds});
    shrink(runner, planes, info.is_gray() ? 1 : 3, thresholds);
    const Planes changes = info.is_gray() ? Planes{} : coarse_changes(runner, info, planes.second, thresholds + 3);
    runner.each_lane("join", info.width, info.height, 60, Join{job.input, job.output, planes.second, changes});
}

template <class Runner>
void run_for_known_noise(Runner&& runner, const Job& job) {
    const ImageInfo& info = job.input.info;
    const auto color = static_cast<float>(3.2 * job.step.number("color"));
    const std::vector<float> thresholds{static_cast<float>(2.3 * job.step.number("brightness")), color, color};
    const auto planes = split(runner, job.input);
    shrink(runner, planes, info.is_gray() ? 1 : 3, runner.upload(3, thresholds));
    runner.each_lane("join", info.width, info.height, 40, Join{job.input, job.output, planes.second, {}});
}

void known_noise_on_gpu(const Job& job);
void run_tuned(const Job& job);
void survey_on_gpu(const Job& job);

}  // namespace warpshop::filters::denoise
