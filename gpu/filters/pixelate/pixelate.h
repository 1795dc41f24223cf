#pragma once

#include <algorithm>
#include <cmath>

#include "gpu/filters/common/portable.h"

namespace warpshop::filters::pixelate {

inline constexpr int largest_side = 10'000;

/// For a part that is so many pixels across. Eight squares leave no face to be known.
inline int automatic_side(double pixels) {
    constexpr double squares = 8;
    constexpr double least_side = 4;
    return static_cast<int>(std::clamp<double>(std::round(pixels / squares), least_side, largest_side));
}

inline int square_side(const Job& job) {
    const int size = job.step.integer("size");
    return size != 0 ? size : automatic_side(std::max(job.input.info.width, job.input.info.height));
}

/// Colour times alpha, and alpha.
struct alignas(16) Sum {
    float c[4];
};

/// Down one column of one row of squares, so that neighbouring threads read neighbouring pixels.
struct SumColumn {
    ImageView input;
    int size;
    Sum* columns;

    WARPSHOP_HD void operator()(int x, int row) const {
        Sum sum{};
        for (int y = row * size; y < std::min((row + 1) * size, input.info.height); ++y) {
            const Levels pixel = read_levels(input, x, y);
            for (int c = 0; c < 3; ++c) sum.c[c] += pixel.c[c] * pixel.c[3];
            sum.c[3] += pixel.c[3];
        }
        columns[static_cast<size_t>(row) * input.info.width + x] = sum;
    }
};

/// Leaves a square's mean in place of its first column's sum.
struct AverageSquare {
    ImageInfo info;
    int size;
    Sum* columns;

    WARPSHOP_HD void operator()(int column, int row) const {
        Sum* const first = columns + static_cast<size_t>(row) * info.width + column * size;
        const int width = std::min(size, info.width - column * size);
        Sum sum{};
        for (int x = 0; x < width; ++x) {
            for (int c = 0; c < 4; ++c) sum.c[c] += first[x].c[c];
        }
        for (int c = 0; c < 3; ++c) sum.c[c] = sum.c[3] == 0 ? 0 : sum.c[c] / sum.c[3];
        sum.c[3] /= static_cast<float>(width * std::min(size, info.height - row * size));
        *first = sum;
    }
};

struct Spread {
    ImageView output;
    int size;
    const Sum* columns;

    WARPSHOP_HD void operator()(int x, int y) const {
        const Sum mean = columns[static_cast<size_t>(y / size) * output.info.width + x - x % size];
        write_levels(output, x, y, {{mean.c[0], mean.c[1], mean.c[2], mean.c[3]}});
    }
};

template <class Runner>
void run(Runner&& runner, const Job& job) {
    const ImageInfo& info = job.input.info;
    const int size = square_side(job);
    const int rows = divide_up(info.height, size);
    Sum* const columns = runner.template scratch<Sum>(0, static_cast<size_t>(rows) * info.width);
    runner.each("sum_columns", info.width, rows, 20.0 * size, SumColumn{job.input, size, columns});
    runner.each("average_squares", divide_up(info.width, size), rows, 10.0 * size, AverageSquare{info, size, columns});
    runner.each("spread", info.width, info.height, 50, Spread{job.output, size, columns});
}

void run_tuned(const Job& job);

}  // namespace warpshop::filters::pixelate
