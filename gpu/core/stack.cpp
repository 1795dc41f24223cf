#include "gpu/core/stack.h"

#include <algorithm>

#include "gpu/core/error.h"
#include "gpu/core/group.h"
#include "gpu/core/text.h"

namespace warpshop {

Precision parse_precision(std::string_view text) {
    if (text == "file") return Precision::file;
    if (text == "full") return Precision::full;
    throw UsageError("precision must be file or full, not " + in_quotes(text));
}

ptrdiff_t place_for_look(std::span<const Step> steps) {
    const auto needs_display = [](const Step& step) {
        if (step.enabled && step.is_group() && step.blend == BlendMode::normal)
            return place_for_look(step.members) < std::ssize(step.members);
        return step.enabled && (!step.filter->takes_scene_light || step.blend != BlendMode::normal);
    };
    return std::ranges::find_if(steps, needs_display) - steps.begin();
}

Stack without_given(Stack stack) {
    for (auto index = std::ssize(stack.steps); index-- > 0;) {
        if (!stack.steps[index].filter->is_given) continue;
        const Step step = stack.steps[index];
        if (step != Step(step.filter)) continue;
        stack.steps.erase(stack.steps.begin() + index);
        if (step.filter->id == "look" && place_for_look(stack.steps) != index)
            stack.steps.insert(stack.steps.begin() + index, step);
    }
    return stack;
}

Stack in_effect(Stack stack) {
    std::erase_if(stack.steps, [](const Step& step) { return !step.enabled && !step.filter->is_given; });
    stack = without_given(std::move(stack));
    return stack.steps.empty() ? Stack() : stack;
}

Stack joined(Stack first, const Stack& second) {
    first.steps.insert(first.steps.end(), second.steps.begin(), second.steps.end());
    if (second.precision == Precision::full) first.precision = Precision::full;
    return first;
}

void check_limits(std::span<const Step> steps) {
    const auto check = [](size_t count, size_t most, const std::string& things) {
        if (count <= most) return;
        throw UsageError("a stack holds at most " + std::to_string(most) + " " + things + ", not " +
                         std::to_string(count));
    };
    size_t count = 0;
    size_t strokes = 0;
    size_t points = 0;
    for_each_step(steps, [&](const Step& step) {
        ++count;
        for (const Shape& shape : step.mask) {
            strokes += shape.strokes.size();
            points += shape.strokes.point_count();
        }
    });
    check(count, max_steps, "steps");
    check(strokes, max_strokes, "brush strokes");
    check(points, max_stroke_points, "points of brush strokes");
}

ImageInfo output_info(std::span<const Step> steps, const ImageInfo& source, uint64_t max_pixels) {
    ImageInfo info = source;
    for (const Step& step : steps) {
        if (step.enabled) info = output_info(step, info, max_pixels);
    }
    // Their warps must make one.
    to_source(steps, source);
    return info;
}

Warp to_source(std::span<const Step> steps, const ImageInfo& source) {
    Warp transform;
    ImageInfo info = source;
    for (const Step& step : steps) {
        if (!step.enabled) continue;
        if (step.filter->warp != nullptr) transform = transform * step.filter->warp(step, info);
        info = output_info(step, info);
    }
    return transform;
}

}  // namespace warpshop
