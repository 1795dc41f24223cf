#include "app/render/sides.h"

#include <cmath>

#include "gpu/core/pixel_difference.h"
#include "gpu/core/tiles.h"

namespace warpshop {

Sides<Rendered> render_sides(Pipeline& pipeline, const std::shared_ptr<const Image>& source,
                             const Sides<std::vector<Step>>& steps, const std::stop_token& stop) {
    const auto render = [&](size_t side) {
        return pipeline.render(source, steps.at(side), steps.at(side).empty() ? spare_lane : side, stop);
    };
    const bool alike = steps[0] == steps[1];
    if (alike && !steps[0].empty()) pipeline.forget(0);
    // The right side goes first, so that the steps which both share are reported with it.
    const Rendered right = render(1);
    return {alike ? right : render(0), right};
}

Composition compose(const Frame& frame, const Sides<Rendered>& pictures) {
    const Scene& scene = frame.request.scene;
    const auto layer = [&](int side) {
        return Layer{pictures.at(side).picture, place_picture(scene.view, frame.sides.at(side).info, side)};
    };
    return {scene.view, layer(0), layer(1), scene.colors};
}

std::optional<PixelReadout> read_under_pointer(const Frame& frame, const Composition& composition, Backend& backend) {
    if (!frame.request.pointer) return std::nullopt;
    const View& view = composition.view;
    const Point pointer{std::floor(frame.request.pointer->x) + 0.5, std::floor(frame.request.pointer->y) + 0.5};
    if (pointer.x < 0 || pointer.y < 0 || pointer.x > view.width || pointer.y > view.height) return std::nullopt;
    const Layer& layer = side_at(view, pointer.x) == 0 ? composition.left : composition.right;
    const ImageInfo& info = layer.picture.info;
    const Point point = screen_to_picture(pointer, layer.placement, info);
    if (point.x < 0 || point.y < 0 || point.x >= info.width || point.y >= info.height) return std::nullopt;

    PixelReadout readout{static_cast<int>(point.x), static_cast<int>(point.y), info};
    const ImageView resident = part_of(layer.picture, readout.x, readout.y, 1, 1);
    const Image pixel(resident.info);
    backend.download(resident, pixel.view());
    readout.values = std::to_array(read_levels(pixel.view(), 0, 0).c);
    return readout;
}

}  // namespace warpshop
