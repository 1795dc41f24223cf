// A running sum would subtract each sample again, which cannot undo a NaN and leaves the rounding error of a huge
// value in every later pixel. So a line is cut into blocks of the window's length. Each window is then the end of one
// block and the start of the next, and both are sums of the window's own samples.

#include <algorithm>

#include "gpu/core/pixel.h"
#include "gpu/cpu/parallel.h"
#include "gpu/filters/box/box.h"

namespace warpshop::filters::box {
namespace {

/// Samples of a row that go down the columns together; a block's sums of them stay in the cache.
constexpr int strip_samples = 256;

/// Calls `emit(i, sums)` for the `count` windows that begin in one block; `add(i, sums)` adds the block's i-th terms.
template <size_t Lanes, class Add, class Emit>
void sum_block(int length, int count, std::vector<std::array<double, Lanes>>& ends, const Add& add, const Emit& emit) {
    std::array<double, Lanes> sums{};
    for (int i = length - 1; i >= 0; --i) {
        add(i, sums);
        if (i < count) ends[i] = sums;
    }
    sums = {};
    for (int i = 0; i < count; ++i) {
        if (i > 0) add(length + i - 1, sums);
        for (size_t lane = 0; lane < Lanes; ++lane) ends[i][lane] += sums[lane];
        emit(i, ends[i]);
    }
}

/// Writes the means down the columns to the output, colour times alpha where there is alpha.
void blur_columns(const Job& job, int radius, Border border) {
    using Sums = std::array<double, strip_samples>;
    const ImageInfo& image = job.input.info;
    const int length = 2 * radius + 1;
    const int samples = image.width * image.channels();
    const int strips = divide_up(samples, strip_samples);
    cpu::for_each_band(job, strips * divide_up(image.height, length), 16, [&](int first, int end) {
        std::vector<Sums> ends(std::min(length, image.height));
        for (int task = first; task < end; ++task) {
            cpu::check_stop(job);
            const int top = task / strips * length;
            const int left = task % strips * strip_samples;
            const int width = std::min(strip_samples, samples - left);
            const auto add = [&](int i, Sums& sums) {
                const float* row = job.input.row<float>(border_index(top + i - radius, image.height, border)) + left;
                if (!image.has_alpha) {
                    for (int x = 0; x < width; ++x) sums[x] += row[x];
                    return;
                }
                for (int x = 0; x < width; x += 4) {
                    for (int color = 0; color < 3; ++color) sums[x + color] += double{row[x + color]} * row[x + 3];
                    sums[x + 3] += row[x + 3];
                }
            };
            sum_block(length, std::min(length, image.height - top), ends, add, [&](int i, const Sums& sums) {
                float* row = job.output.row<float>(top + i) + left;
                for (int x = 0; x < width; ++x) row[x] = static_cast<float>(sums[x] * (1.0 / length));
            });
        }
    });
}

/// In place.
template <int Channels>
void blur_along_rows(const Job& job, int radius, Border border) {
    using Sums = std::array<double, Channels>;
    using P = Pixel<float, Channels>;
    const ImageInfo& image = job.output.info;
    const int length = 2 * radius + 1;
    cpu::for_each_row_band(job, 1, [&](int first, int end) {
        std::vector<Sums> ends(length);
        std::vector<P> line(image.width + length - 1);
        for (int y = first; y < end; ++y) {
            cpu::check_stop(job);
            P* row = job.output.row<P>(y);
            std::copy_n(row, image.width, &line[radius]);
            for (int x = 0; x < radius; ++x) {
                line[x] = row[border_index(x - radius, image.width, border)];
                line[radius + image.width + x] = row[border_index(image.width + x, image.width, border)];
            }
            for (int left = 0; left < image.width; left += length) {
                const auto add = [&](int i, Sums& sums) {
                    for (int c = 0; c < Channels; ++c) sums[c] += line[left + i].c[c];
                };
                sum_block(length, std::min(length, image.width - left), ends, add, [&](int i, const Sums& sums) {
                    P mean;
                    for (int c = 0; c < Channels; ++c) mean.c[c] = static_cast<float>(sums[c] * (1.0 / length));
                    for (int c = 0; image.has_alpha && c < Channels - 1; ++c)
                        mean.c[c] = std::abs(sums.back()) > 0 ? static_cast<float>(sums[c] / sums.back()) : 0;
                    row[left + i] = mean;
                });
            }
        }
    });
}

}  // namespace

void blur_floats_on_cpu(const Job& pass) {
    const int radius = pass.step.integer("radius");
    const auto border = pass.step.choice<Border>("border");
    blur_columns(pass, radius, border);
    pass.input.info.is_gray() ? blur_along_rows<1>(pass, radius, border) : blur_along_rows<4>(pass, radius, border);
}

}  // namespace warpshop::filters::box
