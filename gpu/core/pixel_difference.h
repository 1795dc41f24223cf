#pragma once

#include "gpu/core/pixel.h"

namespace warpshop {

/// Red, green, blue and alpha.
template <class Real>
struct LevelsOf {
    Real c[4];
};
using Levels = LevelsOf<float>;

template <class T>
WARPSHOP_HD Levels read_levels_of(const ImageView& image, int x, int y) {
    if (image.info.is_gray()) {
        const auto gray = static_cast<float>(image.row<const T>(y)[x]);
        return {{gray, gray, gray, full_scale<T>}};
    }
    const Pixel<T, 4> pixel = image.row<const Pixel<T, 4>>(y)[x];
    return {{static_cast<float>(pixel.c[0]), static_cast<float>(pixel.c[1]), static_cast<float>(pixel.c[2]),
             static_cast<float>(pixel.c[3])}};
}

/// The stored values of a pixel of any format; gray reads as opaque RGB.
WARPSHOP_HD Levels read_levels(const ImageView& image, int x, int y) {
    if (image.info.depth() == Depth::u8) return read_levels_of<uint8_t>(image, x, y);
    if (image.info.depth() == Depth::u16) return read_levels_of<uint16_t>(image, x, y);
    return read_levels_of<float>(image, x, y);
}

/// The same in the levels of a depth that is no shallower.
WARPSHOP_HD Levels read_levels(const ImageView& image, int x, int y, Depth depth) {
    Levels levels = read_levels(image, x, y);
    if (depth == image.info.depth()) return levels;
    for (float& level : levels.c) level = depth == Depth::u16 ? level * 257.F : level / image.info.full_scale();
    return levels;
}

WARPSHOP_HD ImageInfo deeper(const ImageInfo& first, const ImageInfo& second) {
    return first.depth() < second.depth() ? second : first;
}

/// Two NaNs are alike, and one is infinitely far from any number.
WARPSHOP_HD float level_distance(float first, float second) {
    if (first == second) return 0;
    if (std::isnan(first) || std::isnan(second)) return std::isnan(first) && std::isnan(second) ? 0 : INFINITY;
    return fabsf(first - second);
}

/// The sums behind a Difference, gathered alike on the CPU and on a device.
struct DifferenceSums {
    double squares = 0;
    unsigned long long differing_pixels = 0;
    float largest = 0;

    WARPSHOP_HD void add(const ImageView& first, const ImageView& second, int x, int y) {
        const Depth depth = deeper(first.info, second.info).depth();
        const Levels one = read_levels(first, x, y, depth);
        const Levels other = read_levels(second, x, y, depth);
        float pixel_squares = 0;
        float pixel_largest = 0;
        for (int channel = 0; channel < 4; ++channel) {
            const float distance = level_distance(one.c[channel], other.c[channel]);
            pixel_squares += distance * distance;
            pixel_largest = distance > pixel_largest ? distance : pixel_largest;
        }
        if (pixel_largest > 0) add({pixel_squares, 1, pixel_largest});
    }

    WARPSHOP_HD void add(const DifferenceSums& more) {
        squares += more.squares;
        differing_pixels += more.differing_pixels;
        largest = more.largest > largest ? more.largest : largest;
    }
};

}  // namespace warpshop
