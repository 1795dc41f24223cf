#include "app/render/sides.h"

#include <cmath>
#include <span>

#include "gpu/core/pixel_difference.h"
#include "gpu/engine/tiles.h"

namespace warpshop {
namespace {

constexpr size_t mask_shelf = 3;

bool shows_tint(const Scene& scene) {
    return scene.tinted_step && !scene.show_original && scene.view.compare == CompareMode::off;
}

/// From fractions of the result to fractions of the tinted step's input.
Affine result_to_mask(const Scene& scene, const ImageInfo& result) {
    const std::span<const Step> steps = scene.stack.steps;
    const size_t tinted = scene.tinted_step.value_or(0);
    const ImageInfo input = output_info(steps.first(tinted), scene.source->info());
    return Affine::scale(1.0 / input.width, 1.0 / input.height) * to_source(steps.subspan(tinted), input) *
           Affine::scale(result.width, result.height);
}

}  // namespace

ScenePictures render_scene(Pipeline& pipeline, const std::shared_ptr<const Image>& source, const Scene& scene,
                           const std::function<Plan(Stack)>& plan, const std::stop_token& stop) {
    const auto render = [&](const Plan& passes, size_t shelf) {
        return pipeline.render(source, passes, passes.empty() || scene.show_original ? spare_shelf : shelf, stop);
    };
    const Sides<Stack> stacks{side_stack(scene, 0), side_stack(scene, 1)};
    const Plan right_plan = plan(stacks[1]);
    const Plan mask_plan = shows_tint(scene) ? plan_mask(right_plan, scene.tinted_step.value_or(0)) : Plan();
    const bool alike = stacks[0] == stacks[1];
    if (alike && !right_plan.empty() && !scene.show_original) pipeline.forget(0);
    if (mask_plan.empty()) pipeline.forget(mask_shelf);

    // The right side goes first, so that the passes which both share are reported with it.
    const Rendered right = render(right_plan, 1);
    ScenePictures pictures{{alike ? right : render(plan(stacks[0]), 0), right}};
    if (!mask_plan.empty()) pictures.mask = render(mask_plan, mask_shelf).picture;
    return pictures;
}

Composition compose(const Frame& frame, const ScenePictures& pictures) {
    const Scene& scene = frame.request.scene;
    const auto layer = [&](int side) {
        return Layer{pictures.sides.at(side).picture, place_picture(scene.view, frame.sides.at(side).info, side)};
    };
    Composition composition{scene.view, layer(0), layer(1), scene.colors};
    if (pictures.mask) composition.mask = {*pictures.mask, result_to_mask(scene, frame.result)};
    return composition;
}

std::optional<PixelReadout> read_under_pointer(const Frame& frame, const Composition& composition, Backend& backend) {
    if (!frame.request.pointer) return std::nullopt;
    const View& view = composition.view;
    const Point pointer{std::floor(frame.request.pointer->x) + 0.5, std::floor(frame.request.pointer->y) + 0.5};
    if (pointer.x < 0 || pointer.y < 0 || pointer.x > view.width || pointer.y > view.height) return std::nullopt;
    const int side = side_at(view, pointer.x);
    const Layer& layer = side == 0 ? composition.left : composition.right;
    const ImageInfo& info = layer.picture.info;
    const Point point = screen_to_picture(pointer, layer.placement, info);
    if (point.x < 0 || point.y < 0 || point.x >= info.width || point.y >= info.height) return std::nullopt;

    PixelReadout readout{static_cast<int>(point.x), static_cast<int>(point.y), info};
    const ImageView resident = part_of(layer.picture, readout.x, readout.y, 1, 1);
    const Image pixel(resident.info);
    backend.download(resident, pixel.view());
    readout.values = std::to_array(read_levels(pixel.view(), 0, 0).c);

    const Scene& scene = frame.request.scene;
    const Stack stack = in_effect(side_stack(scene, side));
    const ImageInfo& source = readout.source_info = scene.source->info();
    const auto [x, y] = to_source(stack.steps, source)({readout.x + 0.5, readout.y + 0.5});
    if (!stack.steps.empty() && x >= 0 && y >= 0 && x < source.width && y < source.height) {
        readout.source_values =
            std::to_array(read_levels(scene.source->view(), static_cast<int>(x), static_cast<int>(y)).c);
    }
    return readout;
}

}  // namespace warpshop
