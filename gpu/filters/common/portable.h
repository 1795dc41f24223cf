#pragma once

// A filter whose `cpu` and `tuned` variants are one algorithm is written as a template over a runner, which offers:
//
//   each(name, columns, rows, cost, work)   calls work(x, y) for every place, in any order, and then the next `each`
//   begins scratch<T>(slot, count)                 uninitialised working memory upload(slot, values) the same, filled
//   from the host
//
// `cost` is a rough count of one call's instructions. CpuRunner and GpuRunner are the two.

#include <cmath>

#include "gpu/core/bounds.h"
#include "gpu/core/filter.h"
#include "gpu/core/pixel_difference.h"

/// For a loop over an array that is to stay in a kernel's registers.
#ifdef __CUDA_ARCH__
#define WARPSHOP_UNROLL _Pragma("unroll")
#else
#define WARPSHOP_UNROLL
#endif

namespace warpshop::filters {

template <class T>
WARPSHOP_HD void write_levels_of(const ImageView& image, int x, int y, const Levels& levels) {
    if (image.info.is_gray()) {
        image.row<T>(y)[x] = to_sample<T>(levels.c[0]);
    } else {
        image.row<Pixel<T, 4>>(y)[x] = {{to_sample<T>(levels.c[0]), to_sample<T>(levels.c[1]),
                                         to_sample<T>(levels.c[2]),
                                         to_sample<T>(image.info.has_alpha ? levels.c[3] : full_scale<T>)}};
    }
}

WARPSHOP_HD void write_levels(const ImageView& image, int x, int y, const Levels& levels) {
    if (image.info.depth() == Depth::u8) return write_levels_of<uint8_t>(image, x, y, levels);
    if (image.info.depth() == Depth::u16) return write_levels_of<uint16_t>(image, x, y, levels);
    write_levels_of<float>(image, x, y, levels);
}

/// Rises from 0 at `start` to 1 at `start + width`, flat at both ends.
WARPSHOP_HD float smooth_rise(float value, float start, float width) {
    const float t = held_within((value - start) * (1 / width), 0, 1);
    return t * t * (3 - 2 * t);
}

/// What an exponent of stored sRGB values is multiplied by, to look the same under the picture's tone curve.
inline double exponent_scale(const ImageInfo& info) { return info.gamma == 0 ? 1 : 2.2 / info.gamma; }

}  // namespace warpshop::filters
