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

inline int square_side(const Step& step, const ImageInfo& input) {
    const int size = step.integer("size");
    return size != 0 ? size : automatic_side(std::max(input.width, input.height));
}

/// Down one column of one row of squares, so that neighbouring threads read neighbouring pixels.
struct SumColumn {
    ImageView input;
    int size;
    /// Colour times alpha, and alpha, in floats.
    ImageView columns;

    template <class Column>
    WARPSHOP_HD void operator()(Column x, int row) const {
        LevelsOf<RealAt<Column>> sum{{0, 0, 0, 0}};
        for (int y = row * size; y < std::min((row + 1) * size, input.info.height); ++y) {
            const auto pixel = read_levels(input, x, y);
            for (int c = 0; c < 3; ++c) sum.c[c] += pixel.c[c] * pixel.c[3];
            sum.c[3] += pixel.c[3];
        }
        write_levels(columns, x, row, sum);
    }
};

/// Leaves a square's mean in place of its first column's sum.
struct AverageSquare {
    ImageInfo info;
    int size;
    ImageView columns;

    WARPSHOP_HD void operator()(int column, int row) const {
        using Sum = Pixel<float, 4>;
        Sum* const first = columns.row<Sum>(row) + column * size;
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
    ImageView columns;

    template <class Column>
    WARPSHOP_HD void operator()(Column x, int y) const {
        write_levels(output, x, y,
                     read_mapped(
                         columns, x, [this](int column) { return column - column % size; }, y / size));
    }
};

template <class Runner>
void run(Runner&& runner, const Job& job) {
    const ImageInfo& info = job.input.info;
    const int size = square_side(job.step, job.whole_input());
    const int rows = divide_up(info.height, size);
    const ImageInfo sums{info.width, rows, PixelFormat::rgba32f, true};
    const ImageView columns{runner.template scratch<std::byte>(0, sums.bytes()), sums.row_bytes(), sums};
    runner.each_lane("sum_columns", info.width, rows, 20.0 * size, SumColumn{job.input, size, columns});
    runner.each("average_squares", divide_up(info.width, size), rows, 10.0 * size, AverageSquare{info, size, columns});
    runner.each_lane("spread", info.width, info.height, 50, Spread{job.output, size, columns});
}

void run_tuned(const Job& job);

}  // namespace warpshop::filters::pixelate
