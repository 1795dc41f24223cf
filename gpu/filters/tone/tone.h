#pragma once

#include <algorithm>

#include "gpu/core/color_conversion.h"
#include "gpu/filters/common/portable.h"

namespace warpshop::filters::tone {

// A bilateral grid. A pixel's base is the mean brightness of its surroundings, in which only pixels about as bright as
// itself count. It changes slowly with place and brightness, so a coarse grid over those three holds it.
//
//   picture -> 8 x 8 samples a cell -> sums for each cell and bin -> blurred over the cells -> read off for each pixel

inline constexpr int cells_on_the_longer_side = 40;
inline constexpr int samples_a_side = 8;
inline constexpr int bins_to_white = 8;
/// They go on to 1.5, for floats that hold more than white.
inline constexpr int bins = 13;
/// Samples that differ by this much in brightness lie across an edge.
inline constexpr float edge_contrast = 0.25F;

struct GridShape {
    int columns;
    int rows;

    WARPSHOP_HD int entries() const { return columns * rows * bins; }
    WARPSHOP_HD int first_bin(int column, int row) const {
        return (clamp_index(row, rows) * columns + clamp_index(column, columns)) * bins;
    }
};

inline GridShape shape_of(const ImageInfo& info) {
    const int longer = std::max(info.width, info.height);
    return {divide_up(cells_on_the_longer_side * info.width, longer),
            divide_up(cells_on_the_longer_side * info.height, longer)};
}

/// A weight, and a brightness. In a sum that is times the weight.
using Weighted = PairOf<float>;

template <class Real>
WARPSHOP_HD void add_to(PairOf<Real>& sum, const PairOf<Real>& more, const Real& factor) {
    sum = {multiply_add(more.first, factor, sum.first), multiply_add(more.second, factor, sum.second)};
}

struct Brightness {
    float per_level;
    float exponent;
    float weights[3];

    template <class Real>
    WARPSHOP_HD Real operator()(const LevelsOf<Real>& pixel) const {
        const Real luma = (weights[0] * pixel.c[0] + weights[1] * pixel.c[1] + weights[2] * pixel.c[2]) * per_level;
        return held_within(power(at_least(luma, 0), exponent), 0, float{bins - 1} / bins_to_white);
    }
};

struct TakeSample {
    ImageView input;
    GridShape shape;
    Brightness brightness;
    Weighted* samples;

    WARPSHOP_HD void operator()(int i, int j) const {
        const int across = samples_a_side * shape.columns;
        const Levels pixel =
            read_levels(input, static_cast<int>((2 * int64_t{i} + 1) * input.info.width / (2 * across)),
                        static_cast<int>((2 * int64_t{j} + 1) * input.info.height / (2 * samples_a_side * shape.rows)));
        samples[j * across + i] = {held_within(pixel.c[3] * brightness.per_level, 0, 1), brightness(pixel)};
    }
};

struct SumCell {
    GridShape shape;
    const Weighted* samples;
    Weighted* sums;

    WARPSHOP_HD void operator()(int entry, int row) const {
        const int column = entry / bins;
        const float middle = static_cast<float>(entry % bins) / bins_to_white;
        Weighted sum{};
        for (int j = row * samples_a_side; j < (row + 1) * samples_a_side; ++j) {
            for (int i = 0; i < samples_a_side; ++i) {
                const Weighted sample = samples[(j * shape.columns + column) * samples_a_side + i];
                const float distance = (sample.second - middle) / edge_contrast;
                const float likeness = held_within(1 - distance * distance, 0, 1);
                add_to(sum, {1, sample.second}, sample.first * likeness * likeness / (samples_a_side * samples_a_side));
            }
        }
        sums[shape.first_bin(0, row) + entry] = sum;
    }
};

struct BlurCell {
    GridShape shape;
    const Weighted* sums;
    Weighted* grid;

    WARPSHOP_HD static float binomial(int offset) {
        return offset == 0 ? 6.F / 16 : offset * offset == 1 ? 4.F / 16 : 1.F / 16;
    }

    WARPSHOP_HD void operator()(int entry, int row) const {
        Weighted sum{};
        for (int j = -2; j <= 2; ++j) {
            for (int i = -2; i <= 2; ++i) {
                add_to(sum, sums[shape.first_bin(entry / bins + i, row + j) + entry % bins], binomial(i) * binomial(j));
            }
        }
        grid[shape.first_bin(0, row) + entry] = sum;
    }
};

struct Relight {
    ImageView input;
    ImageView output;
    GridShape shape;
    Brightness brightness;
    const Weighted* grid;
    float cells_a_pixel[2];
    int left;
    int top;
    /// The most that each adds to the exponent.
    float shadows;
    float highlights;
    float clarity;

    template <class Real>
    WARPSHOP_HD Real base_at(const Real& x, int y, const Real& own) const {
        // Counted from a cell before the first, so that a cast rounds down.
        const Real across = (x + 0.5F) * cells_a_pixel[0] + 0.5F;
        const float down = (static_cast<float>(y) + 0.5F) * cells_a_pixel[1] + 0.5F;
        const int first_column = static_cast<int>(first_lane(across));
        const int columns = IsScalar<Real> ? 2 : static_cast<int>(last_lane(across)) - first_column + 2;
        const Real right = across - static_cast<float>(first_column);
        const int row = static_cast<int>(down);
        const float lower = down - static_cast<float>(row);
        const Real bin = smaller_of(whole_part(own * bins_to_white), bins - 2);
        const Real brighter = own * bins_to_white - bin;
        // A pixel unlike any sample near it is its own base.
        PairOf<Real> sum{0.001F, 0.001F * own};
        WARPSHOP_UNROLL
        for (int i = 0; i < columns; ++i) {
            const Real tent = i == 0           ? 1 - right
                              : IsScalar<Real> ? right
                                               : 1 - magnitude(right - static_cast<float>(i));
            // Only a vector's pixels can lie beyond the next cell.
            const Real share = IsScalar<Real> ? tent : larger_of(tent, 0);
            const Weighted* above = grid + shape.first_bin(first_column + i - 1, row - 1);
            const Weighted* below = grid + shape.first_bin(first_column + i - 1, row);
            add_to(sum, look_up_between(above, below, lower, bin), share * (1 - brighter));
            add_to(sum, look_up_between(above + 1, below + 1, lower, bin), share * brighter);
        }
        return quick_quotient(sum.second, sum.first);
    }

    template <class Column>
    WARPSHOP_HD void operator()(Column x, int y) const {
        auto pixel = read_levels(input, x, y);
        const auto own = brightness(pixel);
        const auto base = base_at(place_of(x + left), y + top, own);
        const auto gain =
            power_of_two(shadows * (1 - smooth_rise(base, 0, 0.6F)) + highlights * smooth_rise(base, 0.35F, 0.85F) +
                         clarity * quick_quotient(own - base, base + 0.3F));
        for (int c = 0; c < 3; ++c) pixel.c[c] *= gain;
        write_levels(output, x, y, pixel);
    }
};

inline Triple luma_weights(const Job& job) {
    return weights_in(job.step.colors_of(job.input.info).primaries, {0.2126, 0.7152, 0.0722});
}

inline Brightness brightness_in(const Job& job) {
    const auto [red, green, blue] = luma_weights(job);
    return {1 / job.input.info.full_scale(),
            static_cast<float>(1 / exponent_scale(job.input.info)),
            {static_cast<float>(red), static_cast<float>(green), static_cast<float>(blue)}};
}

/// With room for the last cell to be read as 17 entries.
inline int grid_room(const GridShape& shape) { return shape.entries() + bins; }

/// From the whole picture, or from just its samples.
template <class Runner>
void make_grid(Runner& runner, const Job& job, const GridShape& shape, Weighted* grid) {
    const int across = samples_a_side * shape.columns;
    const int down = samples_a_side * shape.rows;
    auto* const samples = runner.template scratch<Weighted>(0, across * down);
    auto* const sums = runner.template scratch<Weighted>(1, shape.entries());
    runner.each("take_samples", across, down, 200, TakeSample{job.input, shape, brightness_in(job), samples});
    runner.each("sum_cells", shape.columns * bins, shape.rows, 800, SumCell{shape, samples, sums});
    runner.each("blur_cells", shape.columns * bins, shape.rows, 400, BlurCell{shape, sums, grid});
}

inline GridShape shape_of_samples(const ImageInfo& samples) {
    return {samples.width / samples_a_side, samples.height / samples_a_side};
}

template <class Runner>
void run_survey(Runner&& runner, const Job& job) {
    make_grid(runner, job, shape_of_samples(job.input.info), job.output.row<Weighted>(0));
}

template <class Runner>
void run(Runner&& runner, const Job& job) {
    const ImageInfo info = job.whole_input();
    const GridShape shape = shape_of(info);
    const double scale = exponent_scale(info);
    auto* const grid =
        job.others.empty() ? runner.template scratch<Weighted>(2, grid_room(shape)) : job.others[0].row<Weighted>(0);
    if (job.others.empty()) make_grid(runner, job, shape, grid);
    // The factors on shadows and highlights are as large as keeps a brighter area brighter.
    const auto exponent = [&](const char* id, double factor) {
        return static_cast<float>(job.step.number(id) * factor * scale);
    };
    runner.each_lane("relight", job.output.info.width, job.output.info.height, 200,
                     Relight{job.input,
                             job.output,
                             shape,
                             brightness_in(job),
                             grid,
                             {static_cast<float>(shape.columns) / static_cast<float>(info.width),
                              static_cast<float>(shape.rows) / static_cast<float>(info.height)},
                             job.left,
                             job.top,
                             exponent("shadows", 1.3),
                             exponent("highlights", 0.6),
                             exponent("clarity", 1.8)});
}

void run_tuned(const Job& job);
void survey_on_gpu(const Job& job);

}  // namespace warpshop::filters::tone
