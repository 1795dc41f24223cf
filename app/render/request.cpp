#include "app/render/request.h"

#include <algorithm>

#include "gpu/filters/develop/completion.h"

namespace warpshop {

bool is_original(const Scene& scene, int side) {
    return scene.show_original || (scene.view.compare != CompareMode::off &&
                                   (side == 0 ? scene.comparison.left : scene.comparison.right).original);
}

Stack side_stack(const Scene& scene, int side) {
    if (is_original(scene, side)) return unedited(scene.stack);
    if (scene.view.compare == CompareMode::off) return scene.stack;
    const CompareSide& choice = side == 0 ? scene.comparison.left : scene.comparison.right;

    Stack stack = scene.stack;
    if (scene.comparison.step < stack.steps.size()) {
        // The choice may still be that of a step that has just been removed.
        Step& step = stack.steps[scene.comparison.step];
        if (choice.variant == "auto" || std::ranges::count(step.filter->variants, choice.variant, &Variant::id) != 0) {
            step = with_variant(step, choice.variant);
        }
    }
    return stack;
}

std::array<ImageInfo, 2> side_infos(const Scene& scene, uint64_t max_pixels) {
    return {output_info(side_stack(scene, 0).steps, scene.source->info(), max_pixels),
            output_info(side_stack(scene, 1).steps, scene.source->info(), max_pixels)};
}

View resolve_fit(const View& view, const std::array<ImageInfo, 2>& sides) {
    return resolve_fit(view, std::max(sides[0].width, sides[1].width), std::max(sides[0].height, sides[1].height));
}

int side_at(const View& view, double column) { return column < split_column(view) && split_column(view) > 0 ? 0 : 1; }

}  // namespace warpshop
