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
        return of_level(weights[0] * pixel.c[0] + weights[1] * pixel.c[1] + weights[2] * pixel.c[2]);
    }

    template <class Real>
    WARPSHOP_HD Real of_level(const Real& level) const {
        return held_within(power(at_least(level * per_level, 0), exponent), 0, float{bins - 1} / bins_to_white);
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

/// How far a cell's samples lie above white, on average.
struct SumExcess {
    GridShape shape;
    const Weighted* samples;
    float* excess;

    WARPSHOP_HD void operator()(int column, int row) const {
        float sum = 0;
        for (int j = row * samples_a_side; j < (row + 1) * samples_a_side; ++j) {
            for (int i = 0; i < samples_a_side; ++i) {
                const Weighted sample = samples[(j * shape.columns + column) * samples_a_side + i];
                sum += sample.first * at_least(sample.second - 1, 0);
            }
        }
        excess[row * shape.columns + column] = sum / (samples_a_side * samples_a_side);
    }
};

/// The picture's own white, and its inverse. Floats may hold more than a screen's.
struct FindWhite {
    int cells;
    const float* excess;
    Weighted* white;

    WARPSHOP_HD void operator()(int /*column*/, int /*row*/) const {
        float most = 0;
        for (int cell = 0; cell < cells; ++cell) most = larger_of(most, excess[cell]);
        *white = {1 + most, 1 / (1 + most)};
    }
};

/// A slider's reach, by its sign. With both at their ends, the middle tones keep half of their contrast.
inline double reach_of(double setting, double sign_that_flattens) {
    return setting * (setting * sign_that_flattens > 0 ? 1.6 : 0.85);
}

struct Relight {
    ImageView input;
    ImageView output;
    GridShape shape;
    Brightness brightness;
    const Weighted* grid;
    float cells_a_pixel[2];
    int left;
    int top;
    const Weighted* white;
    /// Of a factor on brightness, for the stored values.
    float exponent;
    float shadows;
    float highlights;
    float recovery;
    float clarity;
    float whites;
    float blacks;
    float dehaze;
    float contrast;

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

    template <class Real>
    WARPSHOP_HD Real gain_at(const Real& own, const Real& base, const Real& strongest) const {
        const auto [peak, per_peak] = *white;
        // Near white a pixel goes by its own brightness, so that it stays white among darker ones.
        const Real seen = smaller_of(base + (own - base) * smooth_rise(own * per_peak, 0.8F, 0.2F), peak);
        const float beyond = recovery * (peak - 1);
        const Real squeeze = beyond > 0 ? quick_quotient(Real(1), 1 + beyond * per_peak * per_peak * seen * seen) : 1;
        const float new_peak = quick_quotient(peak, 1 + beyond);
        const Real below = larger_of(new_peak - seen * squeeze, 0);
        const Real bright = larger_of(1 - below * ((1 + beyond) * per_peak / 0.6F), 0);
        // Neither a light edge nor a deep blue is a shadow, and both would glow.
        const Real dark = larger_of(1 - (base + larger_of(strongest, base)) * (0.5F / 0.8F), 0);
        Real gain = squeeze + shadows * dark * dark * dark +
                    highlights * bright * bright * bright * quick_quotient(below, larger_of(seen, 0.4F));
        if (contrast != 0) {
            const Real tone = smaller_of(own * gain, 1);
            gain *= 1 + contrast * (1 - tone) * (2 * tone - 1);
        }
        if (whites != 0) gain *= 1 + whites * smooth_rise(own, 0.3F, 0.7F);
        if (clarity != 0) gain *= power_of_two(clarity * quick_quotient(own - base, base + 0.3F));
        return gain;
    }

    /// A veil of white is as thick as the darkest of a pixel's colours shows it to be.
    template <class Real>
    WARPSHOP_HD void unveil(Real* levels, const Real& own, const Real& base, const Real& gain) const {
        const float full = input.info.full_scale();
        for (int c = 0; c < 3; ++c) levels[c] = signed_power(levels[c] * brightness.per_level, brightness.exponent);
        const Real darkest = held_within(smaller_of(levels[0], smaller_of(levels[1], levels[2])), 0, own);
        const Real veil = dehaze > 0 ? 0.5F * dehaze * smaller_of(base * gain * quick_quotient(darkest, own + 0.02F), 1)
                                     : 0.35F * dehaze;
        const Real deep = larger_of(1 - 2 * own * gain, 0);
        const Real per_clear = quick_quotient(Real(1), 1 - veil);
        for (int c = 0; c < 3; ++c) {
            const Real level = (levels[c] * gain - veil) * per_clear + blacks * deep * deep;
            levels[c] = signed_power(at_least(level, smaller_of(levels[c], 0)), exponent) * full;
        }
    }

    template <class Column>
    WARPSHOP_HD LevelsOf<RealAt<Column>> relit(LevelsOf<RealAt<Column>> pixel, Column x, int y) const {
        const auto own = brightness(pixel);
        const auto base = base_at(place_of(x + left), y + top, own);
        const auto gain =
            gain_at(own, base, brightness.of_level(larger_of(pixel.c[0], larger_of(pixel.c[1], pixel.c[2]))));
        if (dehaze != 0 || blacks != 0) {
            unveil(pixel.c, own, base, gain);
        } else {
            const auto factor = power(gain, exponent);
            for (int c = 0; c < 3; ++c) pixel.c[c] *= factor;
        }
        return pixel;
    }

    template <class Column>
    WARPSHOP_HD void operator()(Column x, int y) const {
        write_levels(output, x, y, relit(read_levels(input, x, y), x, y));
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

/// With room for the last cell to be read as 17 entries. The picture's white comes last.
inline int grid_room(const GridShape& shape) { return shape.entries() + bins + 1; }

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
    const int cells = shape.columns * shape.rows;
    auto* const excess = runner.template scratch<float>(3, cells);
    runner.each("sum_excess", shape.columns, shape.rows, 300, SumExcess{shape, samples, excess});
    runner.each("find_white", 1, 1, 2.0 * cells, FindWhite{cells, excess, grid + grid_room(shape) - 1});
}

inline GridShape shape_of_samples(const ImageInfo& samples) {
    return {samples.width / samples_a_side, samples.height / samples_a_side};
}

template <class Runner>
void run_survey(Runner&& runner, const Job& job) {
    make_grid(runner, job, shape_of_samples(job.input.info), job.output.row<Weighted>(0));
}

/// Makes the grid, unless the job brings it, and gives the pass that remains.
template <class Runner>
Relight prepare(Runner&& runner, const Job& job) {
    const ImageInfo info = job.whole_input();
    const GridShape shape = shape_of(info);
    auto* const grid =
        job.others.empty() ? runner.template scratch<Weighted>(2, grid_room(shape)) : job.others[0].row<Weighted>(0);
    if (job.others.empty()) make_grid(runner, job, shape, grid);
    const auto narrow = [](double value) { return static_cast<float>(value); };
    const Step& step = job.step;
    return Relight{job.input,
                   job.output,
                   shape,
                   brightness_in(job),
                   grid,
                   {static_cast<float>(shape.columns) / static_cast<float>(info.width),
                    static_cast<float>(shape.rows) / static_cast<float>(info.height)},
                   job.left,
                   job.top,
                   grid + grid_room(shape) - 1,
                   narrow(exponent_scale(info)),
                   narrow(reach_of(step.number("shadows"), 1)),
                   narrow(reach_of(step.number("highlights"), -1)),
                   narrow(std::max(-step.number("highlights"), 0.0)),
                   narrow(1.8 * step.number("clarity")),
                   narrow(0.25 * step.number("whites")),
                   narrow(0.08 * step.number("blacks")),
                   narrow(step.number("dehaze")),
                   narrow(0.8 * step.number("contrast"))};
}

void run_tuned(const Job& job);
void survey_on_gpu(const Job& job);

}  // namespace warpshop::filters::tone
