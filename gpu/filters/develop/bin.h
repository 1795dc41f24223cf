#pragma once

#include "gpu/filters/develop/sensor.h"

namespace warpshop::filters::develop {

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
