#include "app/render/sides.h"

#include <cmath>
#include <span>

#include "app/files/measured.h"
#include "gpu/core/pixel_difference.h"

namespace warpshop {
namespace {

bool shows_tint(const Scene& scene) {
    return scene.tinted_step && !scene.show_original && scene.view.compare == CompareMode::off;
}

/// From fractions of the result to fractions of the tinted step's input.
Warp result_to_mask(const Scene& scene, const ImageInfo& result) {
    const std::span<const Step> steps = scene.stack.steps;
    const size_t tinted = scene.tinted_step.value_or(0);
    const ImageInfo input = output_info(steps.first(tinted), scene.source->info());
    return Affine::scale(1.0 / input.width, 1.0 / input.height) * to_source(steps.subspan(tinted), input) *
           Affine::scale(result.width, result.height);
}

Affine part_to_whole(const Rect& part, const ImageInfo& whole) {
    return Affine::scale(1.0 / whole.width, 1.0 / whole.height) * Affine::shift(part.left, part.top) *
           Affine::scale(part.width(), part.height());
}

Placement place_part(const Placement& whole, const Affine& to_whole) {
    const Affine map = Affine::scale(static_cast<double>(whole.width), static_cast<double>(whole.height)) * to_whole;
    const int64_t left = std::llround(map.dx);
    const int64_t top = std::llround(map.dy);
    return {whole.left + left, whole.top + top, std::max<int64_t>(std::llround(map.dx + map.xx) - left, 1),
            std::max<int64_t>(std::llround(map.dy + map.yy) - top, 1)};
}

/// The pixels of a side that the view shows, in a copy of that side of any size.
Rect visible_part(const Scene& scene, int side, const ImageInfo& copy) {
    const View& view = scene.view;
    const Placement place = place_picture(view, side_infos(scene).at(side), side);
    const Affine to_copy =
        Affine::scale(copy.width / static_cast<double>(place.width), copy.height / static_cast<double>(place.height)) *
        Affine::shift(-static_cast<double>(place.left), -static_cast<double>(place.top));
    Rect part =
        Rect{pane_left(view, side), 0, pane_left(view, side) + pane_width(view), view.height}.mapped(to_copy).within(
            copy);
    // So that at 100% the checkerboard lies where it does under the whole picture.
    part.left -= part.left % (2 * view.checker_size);
    part.top -= part.top % (2 * view.checker_size);
    return part;
}

ImageInfo result_of(const Plan& plan, const Scene& scene) {
    return plan.empty() ? scene.source->info() : plan.back().output;
}

}  // namespace

Level draft_level(Pipeline& pipeline, const Scene& scene, Processor processor) {
    constexpr size_t coarse_pixels = 1'000'000;
    const ImageInfo& source = scene.source->info();
    const double zoom = scene.view.zoom;
    // Powers of √2, so that one level serves a range of zooms.
    const Level sharp{zoom >= 1 ? 1 : std::exp2(std::ceil(2 * std::log2(zoom * 2 / 3)) / 2)};
    const Plan plan = plan_at_level(side_stack(scene, 1), source, processor, sharp);
    const size_t screen = size_t{1} * scene.view.width * scene.view.height;
    // A turn by 45 degrees reads twice what it shows. A draft must also be well ahead of the exact frame.
    const size_t most = std::min(std::max(3 * screen, coarse_pixels), source.pixels() / 2);
    if (pipeline.largest_task(plan, visible_part(scene, 1, result_of(plan, scene))) <= most) return sharp;
    return {std::min({sharp.scale, 0.5, Level::within(source, coarse_pixels).scale})};
}

ScenePictures render_scene(Pipeline& pipeline, SceneGraphs& kept, const Scene& scene,
                           const std::function<Plan(Stack)>& plan, const std::stop_token& stop, bool only_visible) {
    const auto render = [&](const Plan& passes, Graph& graph, const auto& visible_in, Affine& to_whole) {
        std::optional<Rect> part;
        if (only_visible) {
            part = visible_in(result_of(passes, scene));
            to_whole = part_to_whole(*part, result_of(passes, scene));
        }
        return pipeline.get(passes.empty() || scene.show_original ? kept.original : graph, passes, part, stop);
    };
    const Sides<Stack> stacks{side_stack(scene, 0), side_stack(scene, 1)};
    const Plan right_plan = plan(stacks[1]);
    const Plan mask_plan = shows_tint(scene) ? plan_mask(right_plan, scene.tinted_step.value_or(0)) : Plan();
    const bool alike = stacks[0] == stacks[1];
    if (alike && !right_plan.empty() && !scene.show_original) kept.sides[0] = {};
    if (mask_plan.empty()) kept.mask = {};

    // The right side goes first, so that the passes which both share are reported with it.
    ScenePictures pictures;
    for (const int side : {1, 0}) {
        const auto visible_in = [&](const ImageInfo& whole) { return visible_part(scene, side, whole); };
        if (side == 0 && alike) {
            pictures.sides[0] = pictures.sides[1];
            pictures.to_whole[0] = pictures.to_whole[1];
        } else {
            pictures.sides.at(side) = render(side == 1 ? right_plan : plan(stacks[0]), kept.sides.at(side), visible_in,
                                             pictures.to_whole.at(side));
        }
    }
    if (mask_plan.empty()) return pictures;
    const auto under_result = [&](const ImageInfo& mask) {
        const Warp to_mask = result_to_mask(scene, side_infos(scene)[1]) * pictures.to_whole[1];
        return (Affine::scale(mask.width, mask.height) * to_mask).bounds_of({0, 0, 1, 1}).within(mask);
    };
    pictures.mask = render(mask_plan, kept.mask, under_result, pictures.mask_to_whole);
    return pictures;
}

void fit_ranges(Scene& scene, const ScenePictures& pictures, Backend& backend) {
    const auto bulk = [&](int side) {
        const ImageView rows = sampled_rows(pictures.sides.at(side).picture);
        const Image copy(rows.info);
        backend.download(rows, copy.view());
        return bulk_of(copy.view());
    };
    View& view = scene.view;
    if (!view.has_automatic_range && view.range.is_whole()) return;
    if (view.has_automatic_range) view.range = bulk(1);
    if (view.compare != CompareMode::off && is_original(scene, 0) != is_original(scene, 1)) view.left_range = bulk(0);
}

Composition compose(const Frame& frame, const ScenePictures& pictures) {
    const Scene& scene = frame.request.scene;
    const auto layer = [&](int side) {
        const Placement whole = place_picture(scene.view, frame.sides.at(side).info, side);
        return Layer{pictures.sides.at(side).picture, place_part(whole, pictures.to_whole.at(side))};
    };
    Composition composition{scene.view, layer(0), layer(1), scene.colors};
    if (pictures.mask)
        composition.mask = {pictures.mask->picture, pictures.mask_to_whole.inverse() *
                                                        result_to_mask(scene, frame.result) * pictures.to_whole[1]};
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
    const Stack stack = side_stack(scene, side);
    const ImageInfo& source = readout.source_info = scene.source->info();
    const auto [x, y] = to_source(stack.steps, source)({readout.x + 0.5, readout.y + 0.5});
    readout.source_place = {x, y};
    // A sensor's samples are no colours.
    const bool has_changed =
        std::ranges::any_of(stack.steps, &Step::enabled) && stack.steps[0].capture.sensor() == nullptr;
    if (has_changed && x >= 0 && y >= 0 && x < source.width && y < source.height) {
        readout.source_values =
            std::to_array(read_levels(scene.source->view(), static_cast<int>(x), static_cast<int>(y)).c);
    }
    return readout;
}

}  // namespace warpshop
