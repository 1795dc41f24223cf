#pragma once

#include "gpu/filters/common/portable.h"
#include "gpu/filters/rotate/geometry.h"

namespace warpshop::filters {

/// A job's input, read at any place of the whole picture. Each pixel gathers its own 4 by 4, so on the CPU the vector
/// is a pixel's four channels, not a run of pixels.
template <class K>
class BicubicInput {
public:
    explicit BicubicInput(const Job& job)
        : input_(job.input), left_(job.input_place().left), top_(job.input_place().top) {}

    WARPSHOP_HD Levels pixel_at(int x, int y) const {
        return levels_of(input_.row<const Pixel>(
            clamp_index(y - top_, input_.info.height))[clamp_index(x - left_, input_.info.width)]);
    }

    /// Catmull-Rom, so far from a pixel's centre.
    WARPSHOP_HD Levels sample(int x, int y, float right, float down) const {
        const float column = floorf(right);
        const float row = floorf(down);
        x += static_cast<int>(column) - 1;
        y += static_cast<int>(row) - 1;
        const bool is_inside =
            x >= left_ && y >= top_ && x + 4 <= left_ + input_.info.width && y + 4 <= top_ + input_.info.height;
        return is_inside ? mix(right - column, down - row,
                               [&](int i, int j) {
                                   return levels_of((input_.row<const Pixel>(y - top_ + j) + (x - left_))[i]);
                               })
                         : mix(right - column, down - row, [&](int i, int j) { return pixel_at(x + i, y + j); });
    }

private:
    using Pixel = typename K::Pixel;

    WARPSHOP_HD static Levels levels_of(const Pixel pixel) {
        Levels levels{};
        WARPSHOP_UNROLL
        for (int c = 0; c < 4; ++c) levels.c[c] = static_cast<float>(pixel.c[c % K::channels]);
        return levels;
    }

    template <class Tap>
    WARPSHOP_HD static Levels mix(float right, float down, const Tap& tap_at) {
        float across[4];
        float along[4];
        rotate::cubic_weights(right, across);
        rotate::cubic_weights(down, along);
        Levels sum{};
        WARPSHOP_UNROLL
        for (int j = 0; j < 4; ++j) {
            Levels line{};
            WARPSHOP_UNROLL
            for (int i = 0; i < 4; ++i) {
                const Levels tap = tap_at(i, j);
                for (int c = 0; c < 4; ++c)
                    line.c[c] += across[i] * (K::has_alpha && c < 3 ? tap.c[c] * tap.c[3] : tap.c[c]);
            }
            for (int c = 0; c < 4; ++c) sum.c[c] += along[j] * line.c[c];
        }
        const bool is_seen = std::is_same_v<typename K::Sample, float> ? sum.c[3] != 0 : sum.c[3] > 0;
        for (int c = 0; c < 3 && K::has_alpha; ++c) sum.c[c] = is_seen ? sum.c[c] / sum.c[3] : 0;
        return sum;
    }

    ImageView input_;
    int left_;
    int top_;
};

}  // namespace warpshop::filters
