#pragma once

#include "gpu/filters/develop/sensor.h"
#include "gpu/filters/develop/white.h"

namespace warpshop::filters::develop {

struct ToLight {
    ImageView input;
    ImageView output;
    float lift;
    float per_limit[3];
    /// From the balance as shot to the wanted one.
    float factors[3];
    float matrix[3][3];

    template <class Column, class Real = RealAt<Column>>
    WARPSHOP_HD void operator()(Column x, int y) const {
        auto pixel = read_levels(input, x, y);
        Real shot[3];
        Real colors[3];
        Real saturated[3];
        WARPSHOP_UNROLL
        for (int c = 0; c < 3; ++c) {
            const Real root = larger_of(pixel.c[c], 0);
            shot[c] = root * root - lift;
            saturated[c] = smooth_rise(shot[c] * per_limit[c], 0.86F, 0.11F);
            colors[c] = shot[c] * factors[c];
        }
        // A saturated colour was at least as bright as the others suggest. Green goes by the white that asks less of
        // it.
        const Real brightest = larger_of(colors[0], larger_of(colors[1], colors[2]));
        const Real suggested = 0.5F * smaller_of(colors[0] + colors[2], shot[0] + shot[2]);
        colors[0] += saturated[0] * (brightest - colors[0]);
        colors[2] += saturated[2] * (brightest - colors[2]);
        colors[1] += saturated[1] * larger_of(suggested - colors[1], 0);
        // As the last colour nears saturation too, the pixel fades to gray.
        const Real blown =
            saturated[1] * smooth_rise(smaller_of(shot[0] * per_limit[0], shot[2] * per_limit[2]), 0.45F, 0.52F);
        WARPSHOP_UNROLL
        for (Real& color : colors) color += blown * (brightest - color);
        WARPSHOP_UNROLL
        for (int c = 0; c < 3; ++c) {
            const Real light = matrix[c][0] * colors[0] + matrix[c][1] * colors[1] + matrix[c][2] * colors[2];
            pixel.c[c] = to_stored(light, 0);
        }
        write_levels(output, x, y, pixel);
    }
};

template <class Runner>
void balance(Runner&& runner, const Job& job) {
    const Sensor& sensor = *job.step.capture.sensor();
    const Triple neutral = neutral_of(job.step);
    const Matrix3 matrix = sensor.is_monochrome ? identity_matrix : balanced_to_light(sensor, neutral);
    ToLight work{job.input, job.output, lift_of(sensor), {}, {}, {}};
    for (size_t c = 0; c < 3; ++c) {
        work.per_limit[c] = static_cast<float>(sensor.shot_neutral[c] / sensor.saturation[c]);
        // Green, which makes most of the brightness, stays as it is.
        work.factors[c] = static_cast<float>(sensor.shot_neutral[c] / neutral[c] * neutral[1] / sensor.shot_neutral[1]);
        for (size_t from = 0; from < 3; ++from)
            work.matrix[c][from] = static_cast<float>(sensor.gain * matrix[c][from]);
    }
    runner.each_lane("balance", job.output.info.width, job.output.info.height, 150, work);
}

/// Each colour's mean under a pixel, from at least one of its sites and at most 12 by 12 sites.
struct Bin {
    ImageView input;
    ImageView output;
    Sites sites;

    WARPSHOP_HD PairOf<int> span(int index, int count, int size) const {
        const int first = static_cast<int>(int64_t{index} * size / count);
        const int covered = static_cast<int>(int64_t{index + 1} * size / count) - first;
        const int least = sites.period == 2 ? 2 : 3;
        const int length = covered < least ? least : covered > 12 ? 12 : covered;
        return {first + (covered - length) / 2, length};
    }

    WARPSHOP_HD void operator()(int x, int y) const {
        const auto [left, width] = span(x, output.info.width, sites.width);
        const auto [top, height] = span(y, output.info.height, sites.height);
        float sums[3] = {};
        float counts[3] = {};
        for (int row = top; row < top + height; ++row) {
            const int line = sites.inside(row, sites.height);
            for (int column = left; column < left + width; ++column) {
                const int site = sites.inside(column, sites.width);
                const float level = read_levels(input, site, line).c[0];
                const int color = sites.color_at(column, row);
                sums[color] += level;
                counts[color] += input.info.full_scale();
            }
        }
        write_levels(output, x, y, {{sums[0] / counts[0], sums[1] / counts[1], sums[2] / counts[2], 1}});
    }
};

template <class Runner>
void bin(Runner&& runner, const Job& job) {
    runner.each("bin", job.output.info.width, job.output.info.height, 1000,
                Bin{job.input, job.output, sites_of(*job.step.capture.sensor(), job.input.info)});
}

}  // namespace warpshop::filters::develop
