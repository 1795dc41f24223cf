#pragma once

// A filter whose `cpu` and `tuned` variants are one algorithm is written as a template over a runner, which offers:
//
//   each_lane(name, columns, rows, cost, work)  calls work(x, y) for every place, in any order; x is a lane's column
//   each(name, columns, rows, cost, work)       the same with an int, for passes over a few values
//   each_gathering(...)                         the same, for work that reads the pixels around a place
//   scratch<T>(slot, count)                     uninitialised working memory
//   upload(slot, values)                        the same, filled from the host
//   share(table)                                a LookUpTable's values, where the work can read them
//
// A pass ends before the next begins. `cost` is a rough count of the instructions for one place. See CpuRunner
// and GpuRunner.

#include <cmath>

#include "gpu/core/filter.h"
#include "gpu/core/lane.h"
#include "gpu/core/look_up_table.h"
#include "gpu/core/pixel_difference.h"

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

/// Work for `each_lane`.
struct CopyLevels {
    ImageView input;
    /// By this name, develop/cpu.cpp knows work that must stop at the end of a row.
    ImageView picture;

    template <class Column>
    WARPSHOP_HD void operator()(Column x, int y) const {
        write_levels(picture, x, y, read_levels(input, x, y));
    }
};

/// The weight of a sample at a distance from 0 to 2.
WARPSHOP_HD float catmull_rom(float distance) {
    if (distance < 1) return (1.5F * distance - 2.5F) * distance * distance + 1;
    return ((2.5F - 0.5F * distance) * distance - 4) * distance + 2;
}

/// The pixel in the column `map(x)`.
template <class Map>
WARPSHOP_HD Levels read_mapped(const ImageView& image, int x, const Map& map, int y) {
    return read_levels(image, map(x), y);
}

/// What an exponent of stored sRGB values is multiplied by, to look the same under the picture's tone curve.
inline double exponent_scale(const ImageInfo& info) {
    const float gamma = info.colors.working_gamma();
    return gamma == 0 ? 1 : 2.2 / gamma;
}

}  // namespace warpshop::filters
