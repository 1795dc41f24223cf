#pragma once

#include "gpu/filters/common/portable.h"

namespace warpshop::filters::grain {

// Value noise: random values on a lattice, interpolated. Each row of it is one list of values, begun at a
// place that the row's number decides. So any part of the picture can be made alone. Two lattices of unlike pitch hide
// each other.

inline constexpr int listed_values = 4096;
inline constexpr int layers = 2;

/// They have a mean of 0 and a deviation of 1. The list comes twice, so that a row never has to wrap round.
LookUpTable random_table();

WARPSHOP_HD uint32_t scrambled(uint32_t bits) {
    for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 15U) * 0x9E3779B1U + 1;
    return bits;
}

WARPSHOP_HD int start_of_row(int row, int layer) {
    return static_cast<int>(scrambled(row * layers + layer) / (1U << 20U));
}

/// In 256ths, so that a float holds each pixel's place exactly.
inline float cells_a_pixel(const Step& step, int layer) {
    return static_cast<float>(std::round(256 / std::max(step.number("size"), 1.0) / (layer == 0 ? 1 : 1.6)) / 256);
}

/// Grains under a pixel average out.
inline double deviation_of(const Step& step) {
    return 0.1 * step.number("amount") * std::min(step.number("size"), 1.0);
}

struct Sprinkle {
    ImageView input;
    ImageView output;
    const float* values;
    float pitches[layers];
    float deviation;
    float per_level;
    int left;
    int top;

    template <class Real>
    WARPSHOP_HD Real noise_at(const Real& x, int y, int layer) const {
        const Real across = x * pitches[layer];
        const float down = static_cast<float>(y) * pitches[layer];
        const Real column = whole_part(across);
        const int row = static_cast<int>(down);
        const Real index = column - listed_values * whole_part(column * (1.F / listed_values));
        const auto along = [&](int line) {
            const float* first = values + start_of_row(line, layer);
            const Real own = look_up(first, index);
            return own + (across - column) * (look_up(first + 1, index) - own);
        };
        const Real above = along(row);
        const float lower = down - static_cast<float>(row);
        // Between lattice points the mean of four is weaker, which would show as a grid.
        const auto variance = [](const auto& share) { return 1 - 2 * share * (1 - share); };
        return quick_quotient(above + lower * (along(row + 1) - above),
                              square_root(variance(across - column) * variance(lower)));
    }

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        auto pixel = read_levels(input, x, y);
        const Real luma = held_within((0.25F * (pixel.c[0] + pixel.c[2]) + 0.5F * pixel.c[1]) * per_level, 0, 1);
        const Real place = place_of(x + left);
        const Real noise = 0.8F * noise_at(place, y + top, 0) + 0.6F * noise_at(place, y + top, 1);
        for (int c = 0; c < 3; ++c) pixel.c[c] += deviation * 4 * luma * (1 - luma) * noise;
        write_levels(output, x, y, pixel);
    }
};

template <class Runner>
void run(Runner&& runner, const Job& job) {
    const float full = job.input.info.full_scale();
    runner.each_lane("grain", job.output.info.width, job.output.info.height, 200,
                     Sprinkle{job.input,
                              job.output,
                              runner.share(random_table()),
                              {cells_a_pixel(job.step, 0), cells_a_pixel(job.step, 1)},
                              static_cast<float>(deviation_of(job.step)) * full,
                              1 / full,
                              job.left,
                              job.top});
}

void run_tuned(const Job& job);

}  // namespace warpshop::filters::grain
