#include "gpu/present/view.h"

#include <algorithm>
#include <cmath>

namespace warpshop {

int pane_width(const View& view) {
    constexpr int gap = 2;
    return view.compare == CompareMode::side_by_side ? std::max(1, (view.width - gap) / 2) : view.width;
}

int pane_left(const View& view, int pane) { return pane == 0 ? 0 : view.width - pane_width(view); }

int split_column(const View& view) {
    if (view.compare == CompareMode::wipe) return static_cast<int>(std::lround(view.wipe * view.width));
    return pane_left(view, 1);
}

View resolve_fit(View view, int picture_width, int picture_height) {
    if (!view.fit) return view;
    view.zoom = std::min({1.0, static_cast<double>(std::max(pane_width(view), 1)) / picture_width,
                          static_cast<double>(std::max(view.height, 1)) / picture_height});
    view.center_x = 0.5;
    view.center_y = 0.5;
    return view;
}

Placement place_picture(const View& view, const ImageInfo& picture, int pane) {
    const double width = std::max(1.0, std::round(picture.width * view.zoom));
    const double height = std::max(1.0, std::round(picture.height * view.zoom));
    return {pane_left(view, pane) + std::llround(0.5 * pane_width(view) - view.center_x * width),
            std::llround(0.5 * view.height - view.center_y * height), std::llround(width), std::llround(height)};
}

Point screen_to_picture(Point screen, const Placement& placement, const ImageInfo& picture) {
    return {(screen.x - static_cast<double>(placement.left)) * (picture.width / static_cast<double>(placement.width)),
            (screen.y - static_cast<double>(placement.top)) * (picture.height / static_cast<double>(placement.height))};
}

Point picture_to_screen(Point point, const Placement& placement, const ImageInfo& picture) {
    return {static_cast<double>(placement.left) + point.x * static_cast<double>(placement.width) / picture.width,
            static_cast<double>(placement.top) + point.y * static_cast<double>(placement.height) / picture.height};
}

}  // namespace warpshop
