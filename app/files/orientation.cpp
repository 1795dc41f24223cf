#include "app/files/orientation.h"

#include <algorithm>

#include "gpu/core/pixel.h"

namespace warpshop {

Turn turn_of(int orientation) {
    return {.from_right = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8,
            .from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7,
            .swaps_axes = swaps_axes(orientation)};
}

ImageInfo upright_info(ImageInfo stored, int orientation) {
    if (swaps_axes(orientation)) std::swap(stored.width, stored.height);
    return stored;
}

Image turn_upright(Image stored, int orientation) {
    if (orientation < 2 || orientation > 8) return stored;
    const ptrdiff_t width = stored.info().width;
    const ptrdiff_t height = stored.info().height;
    const auto [from_right, from_bottom, swaps] = turn_of(orientation);
    const ptrdiff_t origin = (from_right ? width - 1 : 0) + (from_bottom ? (height - 1) * width : 0);
    ptrdiff_t x_step = from_right ? -1 : 1;
    ptrdiff_t y_step = from_bottom ? -width : width;
    if (swaps) std::swap(x_step, y_step);

    Image upright(upright_info(stored.info(), orientation));
    const ImageInfo& info = upright.info();
    visit_pixel(info, [&]<class P>(P) {
        // Square blocks keep both the rows and the columns in the cache.
        constexpr int block = 32;
        const P* from = stored.view().row<P>(0) + origin;
        for (int top = 0; top < info.height; top += block) {
            for (int left = 0; left < info.width; left += block) {
                const int right = std::min(left + block, info.width);
                for (int y = top; y < std::min(top + block, info.height); ++y) {
                    P* to = upright.view().row<P>(y);
                    for (int x = left; x < right; ++x) to[x] = from[x * x_step + y * y_step];
                }
            }
        }
    });
    return upright;
}

}  // namespace warpshop
